package lifecycle_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
)

func TestBegin(t *testing.T) {
	update := lifecycle.Operation{ID: "a", Type: "update"}
	tests := map[string]struct {
		operation     lifecycle.Operation
		from, want    string
		wantErr       string
		busy, nothing bool
	}{
		"on an idle pod":                  {operation: update, want: begun},
		"twice":                           {operation: update, from: preparing, want: preparing, nothing: true},
		"during the last one's PostCheck": {operation: update, from: done + "post-check/a", want: begun},
		"after an undo":                   {operation: update, from: begun + "operate/a undo-operation-type/a=update preparing-to-delete", want: begun},
		"turning into a deletion":         {operation: lifecycle.Operation{ID: "a", Type: "update", Deletes: true}, from: preparing, want: preparing + "preparing-to-delete"},
		"with another type":               {operation: lifecycle.Operation{ID: "a", Type: "scale-in"}, from: begun, wantErr: `in use with type "update"`, busy: true},
		"taking over": {
			operation: lifecycle.Operation{ID: "a", Type: "scale-in", TakeOver: true, Deletes: true},
			from:      begun + "operate/a", want: "operating/a operation-type/a=scale-in preparing-to-delete",
		},
		"exclusively, beside the same type": {operation: lifecycle.Operation{ID: "b", Type: "update", Exclusive: true}, from: begun, wantErr: `"a" has type`, busy: true},
		"exclusively, beside another":       {operation: lifecycle.Operation{ID: "b", Type: "restart", Exclusive: true}, from: begun, want: begun + begunB},
		"with a long ID": {
			operation: lifecycle.Operation{ID: strings.Repeat("a", 64), Type: "t"}, want: "operating/0xd96f0f85 operation-type/0xd96f0f85=t",
		},
		"with no type": {operation: lifecycle.Operation{ID: "a"}, wantErr: "Type must not be empty"},
		"with a slash": {operation: lifecycle.Operation{ID: "a/b", Type: "t"}, wantErr: `ID "a/b" cannot be part of a label`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			from := pod(tc.from).Pod
			got, err := tc.operation.Begin(from, now)
			assert.Equal(t, pod(tc.from).Pod, from, "the input must not change")
			if tc.wantErr != "" {
				require.ErrorContains(t, err, tc.wantErr)
				require.ErrorContains(t, err, "shop/web")
				if tc.busy {
					require.ErrorIs(t, err, lifecycle.ErrBusy)
				}
				return
			}
			require.NoError(t, err)
			assert.ElementsMatch(t, strings.Fields(tc.want), labelsOf(got))
			assert.Equal(t, tc.nothing, got == from)
			assert.True(t, tc.operation.InProgress(got))
		})
	}
}

func TestAllowed(t *testing.T) {
	tests := map[string]struct {
		labels string
		delay  time.Duration
		want   bool
		wakeAt time.Time
	}{
		"not drained":              {labels: preparing},
		"drained":                  {labels: operating, want: true},
		"during the delay":         {labels: operating, delay: 90 * time.Second, wakeAt: now.Add(30 * time.Second)},
		"at the delay's end":       {labels: operating, delay: time.Minute, want: true},
		"with a time that is none": {labels: admitted + "operate/a=true", delay: time.Hour, want: true},
		"undone":                   {labels: operating + "undo-operation-type/a=update"},
		"finished":                 {labels: finished},
		"taken over":               {labels: operating + "operation-type/a=scale-in"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			allowed, wakeAt := lifecycle.Operation{ID: "a", Type: "update"}.Allowed(pod(tc.labels).Pod, tc.delay, now)
			assert.Equal(t, tc.want, allowed)
			assert.Equal(t, tc.wakeAt, wakeAt)
		})
	}
}

func TestALateCooperatorHoldsTheOperator(t *testing.T) {
	tests := map[string]struct {
		pod  builder
		held bool
	}{
		"a drained pod":                 {pod: pod(operating).closed()},
		"its finalizer came late":       {pod: pod(operating).closed().finalizer(balancer), held: true},
		"a finalizer of something else": {pod: pod(operating).closed().finalizer("example.com/backup")},
		"a pod with no gate":            {pod: pod(operating).ungated().finalizer(balancer)},
		"an operation under traffic":    {pod: pod(operating).finalizer(balancer).label("keep-traffic.kubeplan.io/a", "true")},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			allowed, _ := lifecycle.Operation{ID: "a", Type: "update"}.Allowed(tc.pod.Pod, 0, now)
			assert.Equal(t, !tc.held, allowed)

			progress, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: tc.pod.Pod, Now: now})
			require.NoError(t, err)
			if !tc.held {
				assert.Empty(t, progress.Waiting)
				return
			}
			require.Len(t, progress.Waiting, 1)
			assert.Equal(t, lifecycle.ReasonDraining, progress.Waiting[0].Reason)
			assert.Contains(t, progress.Waiting[0].Message, balancer)
		})
	}
}

func TestFinishUndoAndMark(t *testing.T) {
	update := lifecycle.Operation{ID: "a", Type: "update"}
	mark := func(p *corev1.Pod) *corev1.Pod { return lifecycle.MarkForDeletion(p, now) }
	tests := map[string]struct {
		call       func(*corev1.Pod) *corev1.Pod
		from, want string
	}{
		"finish keeps the type": {update.Finish, operating, finished},
		"finish twice":          {update.Finish, finished, finished},
		"undo":                  {update.Undo, done, done + "undo-operation-type/a=update"},
		"undo of nothing":       {update.Undo, begunB, begunB},
		"mark":                  {mark, "", "to-delete"},
		"mark twice":            {mark, "to-delete", "to-delete"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			from := pod(tc.from).Pod
			got := tc.call(from)
			assert.ElementsMatch(t, strings.Fields(tc.want), labelsOf(got))
			assert.Equal(t, tc.from == tc.want, got == from)
		})
	}
}

func TestWaitingAt(t *testing.T) {
	minuteAgo := now.Add(-time.Minute)
	tests := map[string]struct {
		pod  builder
		want lifecycle.Checkpoint
	}{
		"idle":         {pod: pod(serving)},
		"uncontrolled": {pod: pod(checking).uncontrolled()},
		"terminating":  {pod: pod(checking).terminating()},
		"two in PreCheck, one with no time": {
			pod(checking + begunB + "pre-check/b=soon"), lifecycle.Checkpoint{Stage: "PreCheck", Types: []string{"update", "restart"}, Last: minuteAgo},
		},
		"PostCheck":                    {pod(done + "post-check/a"), lifecycle.Checkpoint{Stage: "PostCheck", Types: []string{"update"}, First: minuteAgo, Last: minuteAgo}},
		"PostCheck beside an operator": {pod: pod(done + "post-check/a " + begunB)},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, waiting := lifecycle.WaitingAt(tc.pod.Pod)
			assert.Equal(t, tc.want, got)
			assert.Equal(t, tc.want.Stage != "", waiting)
		})
	}
}
