package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RolloutPhase says what a rollout is doing.
// +kubebuilder:validation:Enum=Idle;Waiting;Progressing;Halted;Succeeded
type RolloutPhase string

// The phases of a rollout.
const (
	RolloutIdle        RolloutPhase = "Idle"
	RolloutWaiting     RolloutPhase = "Waiting"
	RolloutProgressing RolloutPhase = "Progressing"
	RolloutHalted      RolloutPhase = "Halted"
	RolloutSucceeded   RolloutPhase = "Succeeded"
)

// RolloutStatus says how far the revision has come.
//
// +kubebuilder:object:generate=true
type RolloutStatus struct {
	// observedGeneration is the generation of the spec that this status is about.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// observedRequest is the run-request token that this status is about.
	// +optional
	ObservedRequest string `json:"observedRequest,omitempty"`
	// phase says what the rollout is doing.
	// +optional
	Phase RolloutPhase `json:"phase,omitempty"`
	// reason says in one word why, or what the rollout waits for.
	// +optional
	Reason string `json:"reason,omitempty"`
	// message says the same in a sentence.
	// +optional
	Message string `json:"message,omitempty"`
	// waitingUntil is when the wait ends, if that is known.
	// +optional
	WaitingUntil *metav1.MicroTime `json:"waitingUntil,omitempty"`
	// revision is the one being rolled out, or the number of the wave.
	// +optional
	Revision string `json:"revision,omitempty"`
	// sequence rises with each change of revision. It tells a return to a revision from the first visit.
	// +optional
	Sequence int64 `json:"sequence,omitempty"`
	// stage is the first that has not ended and soaked.
	// +optional
	Stage string `json:"stage,omitempty"`
	// progress is the number of targets that have succeeded, out of those that are staged and not skipped.
	// +optional
	Progress string `json:"progress,omitempty"`
	// stages counts the targets of each stage.
	// +optional
	// +listType=atomic
	Stages []StageStatus `json:"stages,omitempty"`
	// unstaged counts the selected targets that are in no stage.
	// +optional
	Unstaged int32 `json:"unstaged,omitempty"`
	// running lists the first targets whose runs are unfinished.
	// +optional
	// +listType=atomic
	Running []TargetNote `json:"running,omitempty"`
	// failed lists the first targets whose runs have failed.
	// +optional
	// +listType=atomic
	Failed []TargetNote `json:"failed,omitempty"`
	// waiting lists the first targets that cannot start, or that have finished and are unhealthy.
	// +optional
	// +listType=atomic
	Waiting []TargetNote `json:"waiting,omitempty"`
	// places are the targets that count against maxParallel, each with the resourceVersion that its start was allowed on.
	// +optional
	Places map[string]string `json:"places,omitempty"`
	// excusedFailures counts the failed targets that are skipped, or that have a newer run of their own due. A rise ends a halt.
	// +optional
	ExcusedFailures int32 `json:"excusedFailures,omitempty"`
	// history holds the last ten revisions, the current one first.
	// +optional
	// +listType=atomic
	History []RevisionResult `json:"history,omitempty"`
	// conditions holds Ready, Reconciling and Stalled.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// StageStatus counts the targets of a stage.
//
// +kubebuilder:object:generate=true
type StageStatus struct {
	// name is the stage's.
	Name string `json:"name"`
	// total is the sum of pending, running, succeeded, failed and skipped.
	Total int32 `json:"total"`
	// pending have not started.
	Pending int32 `json:"pending"`
	// running have an unfinished run.
	Running int32 `json:"running"`
	// succeeded have ended well, or needed no run.
	Succeeded int32 `json:"succeeded"`
	// failed have a failed run.
	Failed int32 `json:"failed"`
	// skipped have the annotation fleetops.dev/rollout-skip.
	Skipped int32 `json:"skipped"`
	// unhealthy are those of succeeded for which healthyWhen does not hold.
	Unhealthy int32 `json:"unhealthy"`
	// endedAt is when the stage's soak began.
	// +optional
	EndedAt *metav1.MicroTime `json:"endedAt,omitempty"`
}

// TargetNote says what is going on with one target.
//
// +kubebuilder:object:generate=true
type TargetNote struct {
	// target is NAMESPACE/NAME, or the name of a cluster-scoped target.
	Target string `json:"target"`
	// cause says why it has failed, or what it waits for.
	// +optional
	Cause string `json:"cause,omitempty"`
	// deadline is when a run times out.
	// +optional
	Deadline *metav1.MicroTime `json:"deadline,omitempty"`
}

// RevisionResult is what became of one revision.
//
// +kubebuilder:object:generate=true
type RevisionResult struct {
	// revision is the revision, or the number of the wave.
	Revision string `json:"revision"`
	// startedAt is when the rollout first saw it.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// endedAt is when it got its result.
	// +optional
	EndedAt *metav1.MicroTime `json:"endedAt,omitempty"`
	// result is Succeeded, Halted or Superseded, and absent while the revision is under way.
	// +optional
	Result string `json:"result,omitempty"`
}

// Queued says that an owner that has joined a rollout has a run due.
// +kubebuilder:validation:Enum=Ready;Held
type Queued string

// An owner is ready if it waits only for its rollout, and held if something else is in the way too.
const (
	QueuedAndReady Queued = "Ready"
	QueuedAndHeld  Queued = "Held"
)
