package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/kubeplan/kubeplan/workflow/render"
)

// errEnded is the end of a worker that was within its limits.
var errEnded = errors.New("the worker process ended")

// outOfMemory matches the last words of a Go program that was refused memory.
var outOfMemory = regexp.MustCompile(`fatal error: .*(out of memory|cannot allocate memory|stack overflow)`)

// process is the parent's end of one worker.
type process struct {
	limits   limits
	cmd      *exec.Cmd
	requests io.Writer
	output   *bufio.Reader
	// responses is nil until the worker has greeted.
	responses *cbor.Decoder
	stderr    head
}

func start(l limits) (*process, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(l)
	if err != nil {
		return nil, err
	}
	p := &process{limits: l, cmd: &exec.Cmd{Path: path, Args: []string{"kubeplan-cue-worker"}, WaitDelay: time.Second}}
	p.cmd.Env = append(os.Environ(), limitsVariable+"="+string(encoded),
		// One processor evaluates, and one watches. More would only add to the time spent on garbage.
		"GOMAXPROCS=2", "GOGC=200",
		// With cgo, each thread would reserve 64 MiB of the address space.
		"MALLOC_ARENA_MAX=1")
	p.cmd.Stderr = &p.stderr
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests = stdin
	p.output = bufio.NewReader(stdout)
	return p, p.cmd.Start()
}

// exchange sends a request and reads its response. After an error the process has ended.
func (p *process) exchange(message []byte, timeout time.Duration) (response, error) {
	timer := time.AfterFunc(timeout, p.kill)
	result, err := p.roundTrip(message)
	inTime := timer.Stop()
	if err == nil {
		return result, nil
	}
	p.end()
	if !inTime {
		return response{}, fmt.Errorf("the worker process gave no answer in %s", timeout)
	}
	return response{}, p.whyEnded()
}

func (p *process) roundTrip(message []byte) (result response, err error) {
	for p.responses == nil {
		line, err := p.output.ReadString('\n')
		if err != nil {
			return result, err
		}
		if strings.HasSuffix(line, greeting) {
			p.responses = decoding.NewDecoder(p.output)
		}
	}
	if _, err := p.requests.Write(message); err != nil {
		return result, err
	}
	err = p.responses.Decode(&result)
	return result, err
}

// kill has no effect on a process that is exiting, which keeps its own status.
func (p *process) kill() { _ = p.cmd.Process.Kill() }

func (p *process) end() {
	p.kill()
	_ = p.cmd.Wait() // whyEnded reads the status.
}

func (p *process) whyEnded() error {
	code := p.cmd.ProcessState.ExitCode()
	switch {
	case p.responses == nil:
		// It never saw the request.
	case code == exitTime:
		return fmt.Errorf("%w of %s of processor time", render.ErrLimitExceeded, p.limits.Time)
	case code == exitMemory || outOfMemory.Match(p.stderr):
		return fmt.Errorf("%w of %d MiB of memory", render.ErrLimitExceeded, p.limits.Memory>>20)
	case code == exitResult:
		return fmt.Errorf("%w of %d MiB for a result", render.ErrLimitExceeded, maxResult>>20)
	}
	firstLine, _, _ := strings.Cut(string(p.stderr), "\n")
	return fmt.Errorf("%w: %s", errEnded, strings.TrimSpace(p.cmd.ProcessState.String()+" "+firstLine))
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const size = 16 << 10
	*h = append(*h, data[:min(len(data), size-len(*h))]...)
	return len(data), nil
}
