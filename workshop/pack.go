package workshop

import (
	"context"
	"errors"
	"fmt"

	"example.com/looptolog/workshop/kit"
)

// pack writes a folder for a room with no network.
func (s *session) pack(ctx context.Context, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return usageError{errors.New("name one folder, new or empty, for pack to write")}
	}
	if s.faults != nil {
		return errors.New("mend those before packing")
	}
	for _, name := range s.planNames() { // or the room would be the first to know
		if _, err := s.readPlan(name); err != nil {
			return fmt.Errorf("%w\nMend that plan before packing", err)
		}
	}
	dir := s.absolute(args[0])
	done := s.compiling()
	err := kit.Pack(ctx, s.book.FS, dir)
	if done(); err != nil {
		return err
	}
	s.sayf("The book, its modules and its site are in %s. Copy that folder to each laptop,", s.path(dir))
	s.sayf("which needs only Go. There, read site/public/index.html, and run:\n\n    go run ./cmd/workshop doctor")
	return nil
}
