package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
)

// Users' text stands only in code spans and blocks. A backslash would not keep a
// forge from making links and mentions of it.

// maxCommentBytes is below what GitHub takes for a comment.
const maxCommentBytes = 60_000

func writeMarkdown(ctx context.Context, w io.Writer, result *outcome) error {
	secrets := secretsOf(result)
	safe := func(text string) string { return printable(secrets.hide(text)) }
	var parts []string
	if result.drain != nil {
		var text bytes.Buffer
		printer{w: &text, secrets: secrets}.drain(result.drain)
		parts = append(parts, "### Drain", codeBlock(strings.Split(strings.TrimSpace(text.String()), "\n")))
	} else {
		s := result.summary(ctx)
		parts = append(parts, fmt.Sprintf("### %s: %s", codeSpan(safe(s.subject)), s.headline))
		for _, section := range s.sections {
			lines := make([]string, len(section.lines))
			for i, line := range section.lines {
				lines[i] = safe(line)
			}
			parts = append(parts, markdownSection(section, lines))
		}
	}
	if len(result.warnings) > 0 {
		var lines []string
		for _, warning := range firstLines(result.warnings) {
			lines = append(lines, safe(warning))
		}
		parts = append(parts, markdownSection(section{title: "Warnings about the input"}, lines))
	}
	size := 0
	for i, part := range parts {
		size += len(part)
		if size > maxCommentBytes {
			parts = append(parts[:i], "The rest is too long for a comment.")
			break
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(parts, "\n\n"))
	return err
}

func markdownSection(s section, lines []string) string {
	if s.drawn {
		return "**" + s.title + "**\n\n" + codeBlock(lines)
	}
	text := "**" + s.title + "**\n"
	for _, line := range lines {
		text += "\n- " + codeSpan(line)
	}
	return text
}

// codeSpan takes a text of one line.
func codeSpan(text string) string {
	fence := fenceFor(text, "`")
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(lines []string) string {
	text := strings.Join(lines, "\n")
	fence := fenceFor(text, "```")
	return fence + "\n" + text + "\n" + fence
}

// fenceFor lengthens a run of backticks until the text has none as long.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence
}
