package realnode

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// ReportsPath is the folder of a node through which containers report.
const ReportsPath = "/run/reports"

// Report is what a container says of itself, with no kubelet in between.
type Report struct {
	Node, Pod string
	// Program and Version are built into its image, such as "app" and "2".
	Program, Version string
	// Running is true at its start, and false at its end.
	Running bool
	// Data is the ID of its volume at /data, or "-".
	Data string
}

// Reports holds those of all nodes, in the order of their arrival.
type Reports struct {
	mu  sync.Mutex
	all []Report
}

// Of returns the reports so far of the pods whose names have this prefix.
func (r *Reports) Of(prefix string) []Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.all), func(report Report) bool { return !strings.HasPrefix(report.Pod, prefix) })
}

// read takes in one node's reports until its output ends.
func (r *Reports) read(node string, output io.Reader) error {
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		report, event := Report{Node: node}, ""
		if _, err := fmt.Sscan(lines.Text(), &report.Pod, &report.Program, &report.Version, &event, &report.Data); err != nil {
			return fmt.Errorf("node %s reported %q: %w", node, lines.Text(), err)
		}
		report.Running = event == "start"
		r.mu.Lock()
		r.all = append(r.all, report)
		r.mu.Unlock()
	}
	return lines.Err()
}
