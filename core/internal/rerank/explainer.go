package rerank

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/mix"
)

const (
	maxReasonCount = 3
	minReasonShare = 0.05 // of the terms that have a confirmed cause
)

// An explainer attributes a score to causes. It reports a cause only if claims.go confirms it.
type explainer struct {
	*scope
	radio  *similarity // nil if the list is not a radio
	scorer *scorer

	terms []Reason // the candidate's positive terms by cause, with their log-odds in Share
}

func (e *explainer) buildRecommendation(c candidate) Recommendation {
	e.collectTerms(c)
	var reasons []Reason
	var total, confirmedTotal float32
	for _, term := range e.terms {
		total += term.Share
		if reason, isConfirmed := e.confirmCause(term.Cause, c.item); isConfirmed {
			reason.Share, confirmedTotal = term.Share, confirmedTotal+term.Share
			reasons = addReason(reasons, reason)
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(b.Share, a.Share) })
	reasons = slices.DeleteFunc(reasons[:min(len(reasons), maxReasonCount)], func(r Reason) bool { return r.Share < minReasonShare*confirmedTotal })
	for i := range reasons {
		reasons[i].Share /= total
	}
	isPersonal := slices.ContainsFunc(reasons, func(r Reason) bool { return r.Cause != mix.Popular })
	isDistant := e.radio != nil && e.radio.getScore(c.item) < weakRadioSimilarity
	return Recommendation{
		Item: c.item, Probability: listmodel.ToProbability(c.logOdds), Reasons: reasons,
		Weak: !isPersonal || isDistant || e.isMostlySkipped(c.item),
	}
}

// addReason appends reason, or adds its share to the reason that has its cause.
func addReason(reasons []Reason, reason Reason) []Reason {
	if i := slices.IndexFunc(reasons, func(other Reason) bool { return other.Cause == reason.Cause }); i >= 0 {
		reasons[i].Share += reason.Share
		return reasons
	}
	return append(reasons, reason)
}

func (e *explainer) collectTerms(c candidate) {
	e.terms = e.terms[:0]
	var total float32
	addTerm := func(cause mix.Cause, logOdds float32) {
		e.terms, total = addReason(e.terms, Reason{Cause: cause, Share: logOdds}), total+logOdds
	}
	modelLogOdds := e.predictions.Explain(c.item, addTerm)
	// Explaining the next-item model is slow, so a small gain is left out.
	const minNextItemGain = 0.2
	if gain := c.logOdds - modelLogOdds; gain > minNextItemGain {
		for _, contribution := range e.Model.Explain(c.item) {
			addTerm(contribution.Cause, gain*contribution.Share)
		}
	}
	if e.isLiked(c.item) {
		addTerm(mix.Liked, likeBonus)
	}
	// These select the candidates, so they lead whatever orders them.
	if e.radio != nil {
		addTerm(mix.NearRadio, total+1)
	}
	if e.Kind == mix.Forgotten {
		addTerm(mix.LongUnplayed, total+1)
	}
}
