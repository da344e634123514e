package catalog

// TransitionStats summarize a table item's entries in the Next rows.
type TransitionStats struct {
	Out float32 // the weight of its most probable successor
	In  float32 // approximately the share of its plays that follow its most probable predecessor
}

// TransitionStats returns the statistics of item, which must be in the table.
func (c *Catalog) TransitionStats(item Item) TransitionStats {
	if c.transitionStats == nil {
		c.computeTransitionStats()
	}
	return c.transitionStats[item]
}

func (c *Catalog) computeTransitionStats() {
	t := c.Table
	c.transitionStats = make([]TransitionStats, t.Len())
	for from := range c.transitionStats {
		targets, weights := t.Next.At(from)
		for i, to := range targets {
			if int(to) != from {
				weight := weights[i].Value()
				share := weight * float32(t.Popularity[from]) / float32(max(t.Popularity[to], 1))
				// In WebAssembly, min and max of floats are calls.
				if share > 1.5 {
					share = 1.5
				}
				if weight > c.transitionStats[from].Out {
					c.transitionStats[from].Out = weight
				}
				if share > c.transitionStats[to].In {
					c.transitionStats[to].In = share
				}
			}
		}
	}
}
