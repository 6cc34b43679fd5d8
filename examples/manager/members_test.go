package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBadMemberFlags(t *testing.T) {
	folder := t.TempDir()
	empty := filepath.Join(folder, "empty")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	tests := map[string]struct {
		args []string
		want string
	}{
		"no path":        {[]string{"--member", "east"}, "east=east.kubeconfig"},
		"no name":        {[]string{"--member", "=file"}, "east=east.kubeconfig"},
		"one name twice": {[]string{"--member", "east=a", "--member", "east=b"}, `"east" is given twice`},
		"a missing file": {[]string{"--member", "east=" + filepath.Join(folder, "missing")}, "no such file"},
		"an empty file":  {[]string{"--member", "east=" + empty}, "--member east=" + empty + ": invalid configuration"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var members memberOptions
			flags := flag.NewFlagSet("manager", flag.ContinueOnError)
			flags.SetOutput(io.Discard)
			members.bind(flags)
			err := flags.Parse(tc.args)
			if err == nil {
				err = members.connect(nil, nil)
			}
			require.ErrorContains(t, err, tc.want)
		})
	}
}
