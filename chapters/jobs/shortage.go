package jobs

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// errShortage marks a failure that any other job would have met as well.
var errShortage = errors.New("the server has run short")

// excuse marks an error from starting a command or making a connection, if it
// says that there was no descriptor, memory or process to spare.
func excuse(err error) error {
	unix := []syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM,
		syscall.ENOBUFS, syscall.EAGAIN}
	// NOT_ENOUGH_MEMORY, COMMITMENT_LIMIT, WSAEMFILE, WSAENOBUFS
	if err != nil && endsIn(err, unix, 8, 1455, 10024, 10055) {
		return fmt.Errorf("%w: %w", errShortage, err)
	}
	return err
}

// isDiskFull reports whether an error says that there is no room for a file.
func isDiskFull(err error) bool {
	unix := []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	return endsIn(err, unix, 39, 112) // HANDLE_DISK_FULL, DISK_FULL
}

// endsIn reports whether an error's cause is one of the codes. It goes by the
// words, which are all that bbolt and the resolver keep of theirs.
func endsIn(err error, codes []syscall.Errno, windows ...syscall.Errno) bool {
	if runtime.GOOS == "windows" {
		codes = append(codes, windows...)
	}
	return slices.ContainsFunc(codes, func(code syscall.Errno) bool {
		return strings.HasSuffix(err.Error(), code.Error())
	})
}
