package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// printer writes lines for people. Nothing from the input reaches the terminal as
// a control character.
type printer struct {
	w       io.Writer
	secrets hider
}

// line prints one line, formatted as by [fmt.Sprintf].
func (p printer) line(format string, args ...any) {
	fmt.Fprintln(p.w, strings.TrimRight(printable(p.secrets.hide(fmt.Sprintf(format, args...))), " "))
}

// printable spells out the characters that a terminal would act on.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n  ")
}

func writeText(ctx context.Context, w io.Writer, result *outcome) error {
	p := printer{w, secretsOf(result)}
	s := result.summary(ctx)
	if !result.options.once {
		p.line("%s: %s.", s.subject, s.headline)
		p.line("")
	} else if err := p.stage(result.last(), result.options); err != nil {
		return err
	}
	p.sections(s.sections)
	for _, view := range views() {
		if err := view(ctx, p, result); err != nil {
			return err
		}
	}
	if result.options.writes && !result.options.once {
		for _, s := range result.stages {
			if err := p.stage(s, result.options); err != nil {
				return err
			}
		}
	}
	p.totals(result)
	return nil
}

func (p printer) sections(sections []section) {
	for _, s := range sections {
		p.line("%s", s.title)
		for _, line := range s.lines {
			p.line("  %s", line)
		}
		p.line("")
	}
}

// routine tells the writes that only report, or only check a precondition.
func routine(step plan.Step) bool {
	return step.Reason == plan.ReasonStatusChanged || step.Fence && step.Before == step.After
}

// stage tells the writes of one stage in order. Routine ones are left
// to the totals, unless their fields were asked for.
func (p printer) stage(s stage, o options) error {
	p.line("%s", s.title())
	var shown []plantest.Record
	width := 0
	for _, record := range s.Steps {
		if o.diff || o.once || !routine(record.Step) {
			shown = append(shown, record)
			width = min(max(width, len(record.Step.Ref.String())), 48)
		}
	}
	if len(s.Steps) == 0 {
		p.line("  nothing is written")
	} else if len(shown) == 0 {
		p.line("  only status is written")
	}
	clock := o.now
	for _, record := range shown {
		if record.Time.After(clock) {
			clock = record.Time
			p.line("  -- %s after the start --", clock.Sub(o.now).Round(time.Second))
		}
		p.line("  %-6s %-*s  %s", record.Step.Verb, width, record.Step.Ref, record.Step.Message)
		if !o.diff {
			continue
		}
		changes, err := changedFields(record.Step)
		if err != nil {
			return err
		}
		for _, change := range changes {
			p.line("           %s", change)
		}
	}
	p.line("")
	return nil
}

func (p printer) totals(result *outcome) {
	steps := result.steps()
	counts := map[plan.Verb]int{}
	for _, record := range steps {
		counts[record.Step.Verb]++
	}
	var parts []string
	for _, verb := range []plan.Verb{plan.Create, plan.Patch, plan.Status, plan.Delete, plan.Evict, plan.Invoke} {
		if counts[verb] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verb], verb))
		}
	}
	writes := counted(len(steps), "write")
	if len(parts) > 0 {
		writes += " (" + strings.Join(parts, ", ") + ")"
	}
	state := "At rest after"
	if result.unsettled != nil {
		state = "Not at rest after"
	} else if result.options.once {
		state = "The first plan has"
	}
	p.line("%s %s; %d held back.", state, writes, len(result.last().Waiting))
}

// counted returns "1 pod" or "2 pods".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
