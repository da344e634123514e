package profile

// A Rule is a user's override of the weight of a concept.
type Rule uint8

// The rules.
const (
	Unruled Rule = iota // no override
	Pinned              // the weight is 1
	Muted               // the weight is 0
)

// SetRule sets the rule of concept. The learned weight continues to be updated,
// so setting [Unruled] later gives the same result as if there had been no rule.
func (p *Profile) SetRule(concept Concept, rule Rule) {
	p.ensureEntry(concept).rule = rule
	p.markActive(concept)
}

// ClearRules removes every pin and mute.
func (p *Profile) ClearRules() {
	for kind, ids := range p.activeIDs {
		for _, id := range ids {
			p.stack[kind][id].rule = Unruled
		}
	}
}

// Forget resets concept, and makes [Profile.Observe] ignore its plays at or
// before until. Later plays can reinsert it.
func (p *Profile) Forget(concept Concept, until int64) {
	entry := p.ensureEntry(concept)
	entry.conceptStats = conceptStats{}
	entry.forgottenUntil, entry.isForgotten = until, true
}
