#!/bin/sh
# Prints the folder that holds a guest's kernel and programs, unpacking them from
# Debian's packages if needed. It installs nothing, and needs no root.
# Usage: node.sh BIN
set -eu
folder=$1/node

# Without these the test is skipped, and says what is missing.
if [ ! -d "$folder" ] && command -v qemu-system-x86_64 >/dev/null && command -v apt-get >/dev/null; then
	work=$folder.partial
	rm -rf "$work" && mkdir -p "$work" && cd "$work"
	kernel=$(apt-cache show --no-all-versions linux-image-cloud-amd64 | sed -n 's/^Depends: \([^ ,]*\).*/\1/p')
	apt-get download "$kernel" busybox-static containerd containernetworking-plugins crun libyajl2 >&2
	for package in *.deb; do
		dpkg-deb --extract "$package" root
	done
	mv root "$folder" && rm -rf "$work"
fi
echo "$folder"
