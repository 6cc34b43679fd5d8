package worker

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	endless  = "import \"list\"\nlet r = list.Range(0, 1000, 1)\n{for a in r for b in r for c in r if a+b+c < 0 {x: 1}}"
	asParent = "KUBEPLAN_TEST_AS_PARENT"
	patience = 2 * time.Minute
)

// Package variables are set before init functions run, so every worker of these tests prints this first.
var _ = func() bool {
	if os.Getenv(limitsVariable) != "" {
		fmt.Print("a line of another package\nand half of one")
	}
	return true
}()

// withWorker returns an Evaluator and its one idle worker.
func withWorker(t *testing.T, options Options) (*Evaluator, *os.Process) {
	e := New(options)
	t.Cleanup(e.Close)
	requireWorks(t, e)
	return e, e.pool.idle[0].cmd.Process
}

func requireWorks(t *testing.T, e *Evaluator) {
	t.Helper()
	got, err := e.Evaluate("1 + 1", nil)
	require.NoError(t, err)
	require.Equal(t, int64(2), got)
}

// usage returns whether a process runs, and the clock ticks that it has used.
func usage(pid int) (alive bool, ticks int) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return false, 0
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	ticks, _ = strconv.Atoi(fields[11])
	return fields[0] != "Z", ticks
}

// stop returns once all of a worker's threads have stopped, which is later than the signal is sent.
func stop(t *testing.T, worker *os.Process) {
	t.Helper()
	require.NoError(t, worker.Signal(syscall.SIGSTOP))
	var status syscall.WaitStatus
	_, err := syscall.Wait4(worker.Pid, &status, syscall.WUNTRACED, nil)
	require.NoError(t, err)
	require.True(t, status.Stopped())
}

func waitUntilBusy(t *testing.T, pid int) {
	_, before := usage(pid)
	require.Eventually(t, func() bool {
		_, ticks := usage(pid)
		return ticks > before+5
	}, patience, 5*time.Millisecond)
}

func TestABusyWorkerEndsWhenItsParentIsKilled(t *testing.T) {
	if os.Getenv(asParent) != "" {
		e, worker := withWorker(t, Options{Time: time.Hour, Memory: 64 << 30})
		fmt.Println(worker.Pid)
		_, err := e.Evaluate(endless, nil)
		t.Fatal("the evaluation ended:", err)
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	stdout, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	var pid int
	_, err = fmt.Fscan(bufio.NewReader(stdout), &pid)
	require.NoError(t, err)
	worker, err := os.FindProcess(pid)
	require.NoError(t, err)
	t.Cleanup(func() { _ = worker.Kill() })
	waitUntilBusy(t, pid)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	assert.Eventually(t, func() bool {
		alive, _ := usage(pid)
		return !alive
	}, 30*time.Second, 5*time.Millisecond)
}

func TestAWorkerThatIsKilledFromOutsideIsReplaced(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			e, worker := withWorker(t, Options{})
			require.NoError(t, worker.Signal(signal))
			require.Eventually(t, func() bool {
				alive, _ := usage(worker.Pid)
				return !alive
			}, patience, time.Millisecond)
			requireWorks(t, e)
		})
	}
}

func TestAnEvaluationWhoseWorkerIsKilledRunsAgain(t *testing.T) {
	e, worker := withWorker(t, Options{Time: time.Hour})
	// Stopped, the worker cannot finish before it is killed.
	stop(t, worker)
	time.AfterFunc(50*time.Millisecond, func() { _ = worker.Kill() })
	requireWorks(t, e)
}

func TestWaitingForAProcessorDoesNotCount(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits")
	}
	const limit = 2 * time.Second
	e, worker := withWorker(t, Options{Time: limit})
	used := e.pool.idle[0].cmd
	done := make(chan error)
	go func() {
		_, err := e.Evaluate(endless, nil)
		done <- err
	}()
	waitUntilBusy(t, worker.Pid)
	stop(t, worker)
	time.Sleep(limit)
	require.NoError(t, worker.Signal(syscall.SIGCONT))
	require.ErrorIs(t, <-done, render.ErrLimitExceeded)
	assert.Greater(t, used.ProcessState.UserTime()+used.ProcessState.SystemTime(), limit)
}

func TestAWorkerThatDoesNotAnswerIsNoFaultOfTheTemplate(t *testing.T) {
	e, worker := withWorker(t, Options{})
	stop(t, worker)
	e.pool.timeout = 50 * time.Millisecond
	_, err := e.Evaluate("1 + 1", nil)
	require.ErrorIs(t, err, render.ErrUnavailable)
	require.NotErrorIs(t, err, render.ErrLimitExceeded)
	e.pool.timeout = patience
	requireWorks(t, e)
}

func TestAWorkerThatCannotStartIsNoFaultOfTheTemplate(t *testing.T) {
	e := New(Options{})
	t.Cleanup(e.Close)
	t.Setenv("GOMEMLIMIT", "malformed")
	_, err := e.Evaluate("1 + 1", nil)
	require.ErrorIs(t, err, render.ErrUnavailable)
	require.ErrorContains(t, err, "GOMEMLIMIT")
	t.Setenv("GOMEMLIMIT", "")
	requireWorks(t, e)
}

func TestCloseEndsTheWorkers(t *testing.T) {
	e, worker := withWorker(t, Options{})
	e.Close()
	alive, _ := usage(worker.Pid)
	assert.False(t, alive)
	requireWorks(t, e)
}
