// Package oracle says whether people heard what they should have in a year of
// faults. It knows what the suite answered, what went wrong around each job,
// how the job ended, and what each sink received. It imports nothing of the
// operator and reads none of its records, so it cannot share its mistakes.
//
// Where the docs leave the operator a choice, the oracle takes either answer.
// So it keeps two accounts: what must be told, and what may be.
//
//	day  case a    case b    a notification
//	1    red       green     must name a
//	2    red       red       must name b
//	3    red       green     is a duplicate
//	4    red       green     is a duplicate, and b has now recovered
//	5    red       red       must name b again
package oracle

// Answer is what one run said of one case.
type Answer int

// The answers. A case that a run leaves out is Missing.
const (
	Missing Answer = iota
	Pass
	Fail
	Error
)

// Run is the answers of one run, by case. That of a command that crashed is empty.
type Run map[string]Answer

func (r Run) isEmpty() bool {
	for _, answer := range r {
		if answer != Missing {
			return false
		}
	}

	return true
}

// Rules are what the oracle needs of the config.
type Rules struct {
	ResolveAfter int
	// Structural is the number of red cases that make a run structural.
	Structural int
	// Covered are the cases that have a clause, each its own.
	Covered []string
}

// Sink is a place where people are told.
type Sink string

// The sinks.
const (
	Issues  Sink = "issues"
	Webhook Sink = "webhook"
)

// Notice is a new issue, a comment, the closing of an issue, or a webhook's event.
type Notice struct {
	// Incident is the issue's number or the webhook's id.
	Incident string
	// Closes says that it ends the incident. Any other notice is an alarm.
	Closes bool
	Text   string
}

// Delivery is what passed between one job and one sink.
type Delivery struct {
	Notices []Notice
	// Failed says that a request failed, and LostReply that one did so after its work was done.
	Failed    bool
	LostReply bool
}

// Job is all that is known of one start of the operator.
type Job struct {
	Day int
	// Baseline says whether each approved case passes.
	Baseline map[string]bool
	// Runs are those that the operator asked for.
	Runs []Run

	// Rerun says that a person started it again, as another attempt of an earlier job.
	Rerun bool
	// Killed says that it never ended, and Decided that it had begun to deliver by then.
	Killed  bool
	Decided bool
	// Forgetful says that something stood between it and the earlier records.
	Forgetful bool
	// Recorded says that its own record is where the next job looks.
	Recorded bool
	// UploadInDoubt says that GitHub stored its record, and then failed both to confirm that and to list it.
	UploadInDoubt bool
	// Unlucky says that anything at all went wrong around it.
	Unlucky bool

	// Code is its exit code. Escalated and Key are from its outputs.
	Code      int
	Escalated bool
	Key       string

	Deliveries map[Sink]Delivery
}

// concluded reports whether the job got as far as a decision that somebody can know of.
func (j Job) concluded() bool { return !j.Killed || j.Decided && j.Recorded }

// canDeliver reports whether the job has no excuse for keeping a message from a sink.
func (j Job) canDeliver(sink Sink) bool {
	return !j.Killed && (j.Code == 0 || !j.Deliveries[sink].Failed)
}

// Complaint is a promise that was broken.
type Complaint struct {
	// Kind is the same for all complaints about one promise.
	Kind   string
	Detail string
}

// The kinds of complaint.
const (
	NeverHeard   = "a fault was not heard of"
	ReturnMissed = "a fault returned and was not heard of again"
	GrowthMissed = "a cause grew much worse and was not heard of"
	NeverLate    = "a message that was owed never came"
	Duplicate    = "a notification had no news"
	LeftOpen     = "an incident stayed open while all was well"
	ClosedEarly  = "an incident closed before its fault had recovered"
	WrongWake    = "the decision does not fit the answers"
	JobFailed    = "a job failed with no bad luck"
)

// Tally counts the promises that were put to the test and kept, over both sinks.
type Tally struct {
	// Heard counts the faults that had to be told. Late counts those that a later job told.
	Heard int
	Late  int
	// Returns counts the faults that came back to an incident that was still open.
	Returns int
	// Growths counts the causes that were told again for growing much worse.
	Growths int
	// Repeats counts the escalations that had no news.
	Repeats int
	// Closings counts the incidents that were closed by the time that they had to be.
	Closings int
}
