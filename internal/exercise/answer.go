package exercise

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"example.com/looptolog/internal/gosrc"
)

// Answer returns the declarations of the solution that the starter lacks or has
// otherwise, which are those that give the answer away.
func (e *Exercise) Answer() ([]gosrc.Decl, error) {
	starter, errStarter := e.Starter()
	solution, errSolution := e.Solution()
	if err := cmp.Or(errStarter, errSolution); err != nil {
		return nil, err
	}
	dirs := make(map[string]bool)
	for name := range starter.With(solution).Only(gosrc.IsCode) {
		dirs[path.Dir(name)] = true
	}
	var answer []gosrc.Decl
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		code, errCode := e.Code(dir)
		before, errBefore := code.With(starter).Package(dir)
		after, errAfter := code.With(solution).Package(dir)
		if err := cmp.Or(errCode, errBefore, errAfter); err != nil {
			return nil, err
		}
		given := make(map[string]bool)
		for _, file := range before {
			for _, d := range file.Decls {
				given[d.Text()] = true
			}
		}
		for _, file := range after {
			answer = append(answer, slices.DeleteFunc(slices.Clone(file.Decls), func(d gosrc.Decl) bool { return given[d.Text()] })...)
		}
	}
	return answer, nil
}
