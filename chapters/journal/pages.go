package journal

// This file is all that knows how bbolt lays out its pages, in version 2 of its
// format. bbolt follows the numbers in a page without checking them, so we go
// over them first, with ordinary reads.
//
//	page     id:8 flags:2 count:2 overflow:4, then count elements
//	branch   position:4 keyLen:4 child:8
//	leaf     flags:4 position:4 keyLen:4 valueLen:4
//	bucket   root:8 sequence:8, then a whole page if root is 0
//	free     ids:8 each; if count is 0xffff, the first is the true count
//	meta     a page's header, and the fields whose offsets are below

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"math"
	"os"
)

const (
	pageSize = 4096 // of the files that we make
	unit     = 16   // the size of a page's header, an element and a bucket

	branchPage, leafPage, freePage = 1, 2, 16
	bucketElement                  = 1

	metaRoot, metaFree, metaPages = 32, 48, 56
	metaTx, metaSum, metaEnd      = 64, 72, 80
)

var native = binary.NativeEndian

// A survey is a walk over a file's pages.
type survey struct {
	// fault is told of damage. If it returns nil, the walk goes round it.
	fault func(error) error
	// entry is given each key and value.
	entry func(bucket string, key, value []byte)

	file   *os.File
	size   uint64 // of a page
	seen   []bool // by page
	bucket string // the one that the walk is in
}

// checkPages sees that both meta pages are sound, and that the newer leads to a
// tree which lies within the file. It gives entry each key and value.
func checkPages(path string, size int, entry func(bucket string, key, value []byte)) error {
	return survey{fault: func(err error) error { return err }, entry: entry}.walk(path, size)
}

// walk goes over a file whose pages are of the given size.
func (s survey) walk(path string, size int) (err error) {
	if s.file, err = os.Open(path); err != nil {
		return err
	}
	defer s.file.Close()
	s.size = uint64(size)
	meta, err := s.newestMeta()
	if err != nil {
		return err
	}
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	pages := native.Uint64(meta[metaPages:])
	if have := uint64(info.Size()) / s.size; have < pages {
		if err := s.fault(damage("it has only %d of its %d pages", have, pages)); err != nil {
			return err
		}
		pages = have
	}
	s.seen = make([]bool, pages)
	if _, err := s.visit(native.Uint64(meta[metaRoot:])); err != nil {
		return err
	}
	if err := s.freeList(native.Uint64(meta[metaFree:])); err != nil {
		return s.fault(err)
	}
	return nil
}

// newestMeta returns the later of the two meta pages. If one is unsound, bbolt
// would use the other, and might lose a transaction without a word.
func (s survey) newestMeta() (newest []byte, err error) {
	var latest uint64
	for i := range uint64(2) {
		meta := make([]byte, metaEnd)
		if _, err := s.file.ReadAt(meta, int64(i*s.size)); err != nil {
			return nil, err
		}
		sum := fnv.New64a()
		sum.Write(meta[unit:metaSum])
		if sum.Sum64() != native.Uint64(meta[metaSum:]) {
			err = damage("meta page %d fails its checksum", i)
		} else if tx := native.Uint64(meta[metaTx:]); tx >= latest {
			newest, latest = meta, tx
		}
	}
	if err != nil && newest != nil {
		err = s.fault(err)
	}
	return newest, err
}

// claim notes that a page has a use. None may have two, so no walk can loop.
func (s survey) claim(id uint64) error {
	if id < 2 || id >= uint64(len(s.seen)) || s.seen[id] {
		return damage("page %d is out of range, or used twice", id)
	}
	s.seen[id] = true
	return nil
}

// load claims and reads a page, with as many more as it says belong to it.
func (s survey) load(id uint64) (page []byte, _ error) {
	for at, last := id, id; at <= last; at++ {
		if err := s.claim(at); err != nil {
			return nil, err
		}
		page = append(page, make([]byte, s.size)...)
		if _, err := s.file.ReadAt(page[(at-id)*s.size:], int64(at*s.size)); err != nil {
			return nil, err
		}
		if native.Uint64(page) != id {
			return nil, damage("page %d has been overwritten", id)
		}
		last = id + uint64(native.Uint32(page[12:]))
	}
	return page, nil
}

// visit checks a page and all that is below it, and returns its first key.
func (s survey) visit(id uint64) (first []byte, _ error) {
	page, err := s.load(id)
	if err != nil {
		return nil, err
	}
	return s.elements(id, page)
}

// freeList checks a stored list of free pages. There need not be one.
func (s survey) freeList(id uint64) error {
	if id == math.MaxUint64 {
		return nil
	}
	page, err := s.load(id)
	if err != nil {
		return err
	}
	count, ids := uint64(native.Uint16(page[10:])), page[unit:]
	if count == math.MaxUint16 {
		count, ids = native.Uint64(ids), ids[8:]
	}
	if native.Uint16(page[8:]) != freePage || count > uint64(len(ids)/8) {
		return damage("page %d is malformed", id)
	}
	for i := range count {
		if err := s.claim(native.Uint64(ids[8*i:])); err != nil {
			return err
		}
	}
	return nil
}

// elements checks what a page holds, and returns its first key.
func (s survey) elements(id uint64, page []byte) (first []byte, err error) {
	malformed := func() error { return damage("page %d is malformed", id) }
	flags, count := native.Uint16(page[8:]), int(native.Uint16(page[10:]))
	if flags != leafPage && (flags != branchPage || count == 0) || unit*(count+1) > len(page) {
		return nil, malformed()
	}
	var previous []byte
	for i := range count {
		element := page[unit*(i+1):]
		word := func(n int) uint64 { return uint64(native.Uint32(element[4*n:])) }
		start, keyLen, valueLen := word(0), word(1), uint64(0)
		if flags == leafPage {
			start, keyLen, valueLen = word(1), word(2), word(3)
		}
		if start+keyLen+valueLen > uint64(len(element)) {
			if err := s.fault(malformed()); err != nil {
				return nil, err
			}
			continue
		}
		key, value := element[start:][:keyLen], element[start+keyLen:][:valueLen]
		if bytes.Compare(previous, key) >= 0 {
			if err := s.fault(malformed()); err != nil {
				return nil, err
			}
		}
		if previous = key; i == 0 {
			first = key
		}
		switch {
		case flags == branchPage:
			var below []byte
			if below, err = s.visit(native.Uint64(element[8:])); err == nil && !bytes.Equal(below, key) {
				err = malformed()
			}
		case word(0)&bucketElement == 0:
			s.entry(s.bucket, key, value)
		case len(value) >= unit && native.Uint64(value) != 0:
			_, err = s.enter(key).visit(native.Uint64(value))
		case len(value) >= 2*unit && native.Uint16(value[unit+8:]) == leafPage && start >= unit:
			_, err = s.enter(key).elements(id, value[unit:])
		default:
			err = malformed()
		}
		if err != nil && s.fault(err) != nil {
			return nil, err
		}
	}
	return first, nil
}

// enter returns the survey of a bucket.
func (s survey) enter(bucket []byte) survey {
	s.bucket = string(bucket)
	return s
}
