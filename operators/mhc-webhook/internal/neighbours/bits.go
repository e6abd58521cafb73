package neighbours

import (
	"cmp"
	"math/bits"
	"slices"
)

const wordSize = 64

// dense is a set of slots, one bit each.
type dense []uint64

func (d dense) count() (count int) {
	for _, word := range d {
		count += bits.OnesCount64(word)
	}
	return count
}

// sparse keeps only the words that are not zero, in order, so that a label
// which each Machine has its own value of costs one word for each.
type sparse []block

type block struct {
	index int
	word  uint64
}

func (s sparse) with(slot int, member bool) sparse {
	index, bit := slot/wordSize, uint64(1)<<(slot%wordSize)
	i, found := slices.BinarySearchFunc(s, index, func(b block, index int) int { return cmp.Compare(b.index, index) })
	switch {
	case member && found:
		s[i].word |= bit
	case member:
		return slices.Insert(s, i, block{index, bit})
	case found:
		if s[i].word &^= bit; s[i].word == 0 {
			return slices.Delete(s, i, i+1)
		}
	}
	return s
}

func (s sparse) addTo(d dense) {
	for _, b := range s {
		d[b.index] |= b.word
	}
}

func (s sparse) intersects(d dense) bool {
	for _, b := range s {
		if d[b.index]&b.word != 0 {
			return true
		}
	}
	return false
}

func (d dense) sparse() (s sparse) {
	for index, word := range d {
		if word != 0 {
			s = append(s, block{index, word})
		}
	}
	return s
}
