#!/bin/sh
# Usage: own-ports.sh <first three parts of an IPv4 address> <command>...
# Every provider listens on port 8080, and has no flag against it. This runs a command in a network namespace of its own,
# at <address>.2, where 127.0.0.1 leads to the lab's loopback. The link between the two goes when the command ends.
set -eu
exec unshare --net sh -euc '
  net=$1 link=lab$$
  shift
  in_lab() { nsenter --target "$PPID" --net "$@"; }
  ip link add lab type veth peer name "$link" netns "$PPID"
  in_lab sh -euc "echo 1 > /proc/sys/net/ipv4/conf/$link/route_localnet; ip address add $net.1/30 dev $link; ip link set $link up"
  echo 1 > /proc/sys/net/ipv4/conf/lab/route_localnet
  ip address add "$net.2/30" dev lab
  ip link set lab up
  ip route add 127.0.0.1 via "$net.1"
  exec "$@"
' own-ports "$@"
