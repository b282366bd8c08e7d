package oracle

// course follows one finding from job to job, to say when it has recovered.
type course struct {
	// least and most bound the number of cycles in a row that tested it and found it absent.
	least int
	most  int
	// recovered says that it must count as recovered, and mayHaveRecovered that it may.
	// Both last until it is next escalated.
	recovered        bool
	mayHaveRecovered bool

	// kept is like least, but counts only what the records show.
	kept int
	// open says that an incident may be waiting for it, and lastOpen is the last day on which one may have been.
	open     bool
	lastOpen int
}

// follow takes in what one job showed.
func (c *course) follow(seen sighting, job Job, judged bool, resolveAfter int) {
	switch seen {
	case untested:
	case absent:
		c.countAbsence(job)
	case perhapsAbsent:
		c.most++
	case unwatched:
		c.most = resolveAfter
		if judged && !job.Killed && !job.Rerun {
			c.countAbsence(job)
		}
	case wavering, possible:
		c.startAgain()
		c.most++
	case present:
		c.startAgain()
		if job.Recorded && !job.Rerun {
			c.most = 0
		}
	}

	c.recovered = c.recovered || c.least >= resolveAfter
	c.mayHaveRecovered = c.mayHaveRecovered || c.most >= resolveAfter

	if c.open {
		c.lastOpen = job.Day
		c.open = c.kept < resolveAfter
	}
}

func (c *course) countAbsence(job Job) {
	c.least++
	c.most++

	if job.Recorded && !job.Forgetful {
		c.kept++
	}
}

func (c *course) startAgain() {
	c.least = 0
	c.kept = 0
}

// escalate notes that the finding was, or may have been, behind an escalation.
func (c *course) escalate(seen sighting) {
	c.open = true
	c.recovered = false
	if seen == present {
		c.mayHaveRecovered = false
	}
}
