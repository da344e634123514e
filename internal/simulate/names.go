package simulate

import (
	"math/rand/v2"
	"strings"

	"github.com/ebb/ebb/core/track"
)

// A nameGenerator generates names in language, or in English if language is nil.
type nameGenerator struct {
	rng      *rand.Rand
	language *language
}

func sampleElement[T any](rng *rand.Rand, values []T) T { return values[rng.IntN(len(values))] }

// generateUnique returns a name whose key is not in used, and adds that key to used.
func (g nameGenerator) generateUnique(used map[string]bool, generate func(nameGenerator) string, toKey func(string) string) string {
	for attempt := 0; ; attempt++ {
		// The non-English vocabularies are small, and can be exhausted.
		if attempt == 8 {
			g.language = nil
		}
		name := generate(g)
		if key := toKey(name); !used[key] {
			used[key] = true
			return name
		}
	}
}

func (g nameGenerator) generateUniqueArtist(used map[string]bool) string {
	return g.generateUnique(used, nameGenerator.generateArtist, track.NameKey)
}

func (g nameGenerator) generateUniqueTitle(used map[string]bool) string {
	return g.generateUnique(used, nameGenerator.generateTitle, func(title string) string { return title })
}

func (g nameGenerator) generateArtist() string {
	if g.language != nil {
		return g.generateTitle()
	}
	rng := g.rng
	switch rng.IntN(6) {
	case 0:
		return "The " + sampleElement(rng, adjectives) + " " + sampleElement(rng, nouns) + "s"
	case 1:
		return sampleElement(rng, adjectives) + " " + sampleElement(rng, nouns)
	case 2:
		return sampleElement(rng, nouns) + " " + sampleElement(rng, nouns) + " " + sampleElement(rng, ensembles)
	case 3:
		return g.generateWord() + " " + sampleElement(rng, ensembles)
	case 4:
		return g.generateWord() + " " + sampleElement(rng, nouns)
	default:
		return g.generateWord()
	}
}

func (g nameGenerator) generateTitle() string {
	rng := g.rng
	if vocabulary := g.language; vocabulary != nil {
		return sampleElement(rng, vocabulary.first) + vocabulary.separator + sampleElement(rng, vocabulary.second)
	}
	switch rng.IntN(8) {
	case 0:
		return sampleElement(rng, nouns)
	case 1:
		return sampleElement(rng, verbs) + " the " + sampleElement(rng, nouns)
	case 2:
		return sampleElement(rng, verbs) + " My " + sampleElement(rng, adjectives) + " " + sampleElement(rng, nouns)
	case 3:
		return sampleElement(rng, nouns) + "s " + sampleElement(rng, connectives) + " " + sampleElement(rng, nouns)
	case 4:
		return g.generateWord()
	case 5:
		return sampleElement(rng, adjectives) + " " + sampleElement(rng, nouns) + "s"
	default:
		return sampleElement(rng, adjectives) + " " + sampleElement(rng, nouns)
	}
}

// generateWord returns a capitalized word of three random syllables.
func (g nameGenerator) generateWord() string {
	word := []rune(sampleElement(g.rng, syllables) + sampleElement(g.rng, syllables) + sampleElement(g.rng, syllables))
	return strings.ToUpper(string(word[0])) + string(word[1:])
}
