package realnode

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

// The images that every node has. No other can be pulled. A container of one runs until
// it is stopped, listens on port 8080 (App) or not at all, and makes a [Report] at its
// start and at its end if it mounts [ReportsPath] at the same path.
const (
	App1 = "localhost/app:1"
	// App1Retagged is another tag of the same digest as App1.
	App1Retagged = "localhost/app:stable"
	App2         = "localhost/app:2"
	Proxy1       = "localhost/proxy:1"
	Proxy2       = "localhost/proxy:2"
	Agent1       = "localhost/agent:1"
	Agent2       = "localhost/agent:2"
)

// serve is the program of those images. It marks a new volume at /data with a random ID.
const serve = `
report() { echo "$HOSTNAME $PROGRAM $VERSION $1 $data" >` + ReportsPath + `/pipe; }
data=-
if [ -d /data ]; then
	[ -f /data/id ] || cat /proc/sys/kernel/random/uuid >/data/id
	read -r data </data/id
fi
trap 'report stop; exit' TERM
report start
if [ "$PROGRAM" = app ]; then httpd -f -p 8080 & else sleep inf & fi
wait
`

type image struct {
	version string
	tags    []string
}

// imageArchives returns an archive in the format of docker save for each repository.
func imageArchives(t *testing.T) map[string][]byte {
	busybox, err := os.ReadFile(asset("bin/busybox"))
	require.NoError(t, err)
	// This shell runs the other programs of busybox without links to them.
	layer := tarOf(t, fstest.MapFS{"bin/sh": {Data: busybox, Mode: 0o755}})
	archives := map[string][]byte{}
	for repository, images := range map[string][]image{
		"app":   {{"1", []string{App1, App1Retagged}}, {"2", []string{App2}}},
		"proxy": {{"1", []string{Proxy1}}, {"2", []string{Proxy2}}},
		"agent": {{"1", []string{Agent1}}, {"2", []string{Agent2}}},
		"pause": {{"1", []string{"localhost/pause:1"}}},
	} {
		archives[repository] = imageArchive(t, repository, images, layer)
	}
	return archives
}

func imageArchive(t *testing.T, repository string, images []image, layer []byte) []byte {
	type object = map[string]any
	files := fstest.MapFS{"layer.tar": {Data: layer}}
	addJSON := func(name string, value any) {
		data, err := json.Marshal(value)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: data}
	}
	script := serve
	if repository == "pause" {
		script = "exec sleep inf"
	}
	var manifest []object
	for _, image := range images {
		config := image.version + ".json"
		addJSON(config, object{
			"os": "linux", "architecture": "amd64",
			"config": object{"Entrypoint": []string{"/bin/sh", "-c", script}, "Env": []string{"PROGRAM=" + repository, "VERSION=" + image.version}},
			"rootfs": object{"type": "layers", "diff_ids": []string{fmt.Sprintf("sha256:%x", sha256.Sum256(layer))}},
		})
		manifest = append(manifest, object{"Config": config, "RepoTags": image.tags, "Layers": []string{"layer.tar"}})
	}
	addJSON("manifest.json", manifest)
	return tarOf(t, files)
}

func tarOf(t *testing.T, files fstest.MapFS) []byte {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	require.NoError(t, archive.AddFS(files))
	require.NoError(t, archive.Close())
	return data.Bytes()
}
