package jobs

import (
	"bytes"
	"context"

	"example.com/looptolog/chapters/process"
)

// Exec returns the kind that runs one line in the system shell. Nothing that a
// client wrote becomes part of the line, so the shell never takes it for code.
func Exec(line string) Work {
	return func(ctx context.Context, job Job) error {
		var output tail
		id := job.ID.String()
		command := process.Command{
			Line:   line,
			Env:    []string{"JOB_ID=" + id, "JOB_NAME=" + job.Name},
			Stdin:  bytes.NewReader(job.Payload),
			Stdout: &output,
			Stderr: &output,
		}
		err := excuse(command.Run(ctx))
		return output.explain(err)
	}
}
