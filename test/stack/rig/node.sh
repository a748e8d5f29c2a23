#!/usr/bin/env bash
# One Kubernetes cluster of one node, as the first process of new network, mount, PID and UTS namespaces.
# It makes no cgroup and changes no machine-wide setting. Its state is in the working folder.
#   node.sh NAME ADDRESS TLS_FOLDER
set -euo pipefail
[ $$ = 1 ] || { echo 'node.sh must be the first process of namespaces of its own.' >&2; exit 2; }
name=$1 address=$2 tls=$3 state=$PWD

hostname "$name"
mount --make-rshared /
for folder in /run /var/log /var/lib; do mount -t tmpfs tmpfs $folder; done
for path in /proc/sys/vm /proc/sys/kernel; do mount --bind $path $path && mount -o remount,bind,ro $path; done
# The kubelet insists on these three. It gets private files, so that the machine's own values stay.
for pair in kernel/panic_on_oops=1 kernel/panic=10 vm/overcommit_memory=1; do
  file=$(mktemp -p /run)
  echo "${pair#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${pair%=*}"
done
# crun refuses the hybrid layout of cgroups. This hides it here only.
umount /sys/fs/cgroup/unified 2>/dev/null || true
awk '$3 ~ /^cgroup/ {print $2}' /proc/mounts | xargs -n1 mount -o remount,bind,ro

# The caller plugs in eth0.
for _ in $(seq 300); do ip link show eth0 >/dev/null 2>&1 && break || sleep 0.1; done
ip link set lo up
ip addr add "$address/24" dev eth0
ip link set eth0 up
ip route add default dev eth0
sysctl -qw net.ipv4.ip_forward=1
echo "nameserver $address" >resolv.conf
mount --bind resolv.conf /etc/resolv.conf

export KUBECONFIG=$state/kubeconfig SSL_CERT_FILE=$tls/ca.crt TMPDIR=/run
start() { "$@" >"$1.log" 2>&1 & }

start etcd --data-dir etcd --unsafe-no-fsync
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$address" --cert-dir /run \
  --tls-cert-file "$tls/tls.crt" --tls-private-key-file "$tls/tls.key" --token-auth-file tokens.csv \
  --authorization-mode RBAC --service-cluster-ip-range 10.96.0.0/16 --kubelet-preferred-address-types InternalIP \
  --service-account-issuer "$name" --service-account-key-file "$tls/tls.crt" --service-account-signing-key-file "$tls/tls.key"

mkdir cni
cat >cni/pods.conflist <<CONF
{ "cniVersion": "0.4.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true, "ipMasq": true,
  "ipam": { "type": "host-local", "subnet": "10.201.0.0/24", "routes": [{ "dst": "0.0.0.0/0" }] } }] }
CONF
printf '#!/bin/sh\nexec crun --cgroup-manager=disabled "$@"\n' >runtime
chmod +x runtime
cat >containerd.toml <<CONF
version = 2
root = "$state/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "images.example.org/pause:1"
  disable_cgroup = true
  disable_apparmor = true
  restrict_oom_score_adj = true
  cni = { bin_dir = "/usr/lib/cni", conf_dir = "$state/cni" }
  [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
    runtime_type = "io.containerd.runc.v2"
    options = { BinaryName = "$state/runtime" }
CONF
start containerd --config containerd.toml

for _ in $(seq 180); do kubectl --cache-dir /run/kube get --raw /readyz >/dev/null 2>&1 && break || sleep 1; done
start kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 --node-monitor-grace-period 10m \
  --service-account-private-key-file "$tls/tls.key" --root-ca-file "$tls/ca.crt" --flex-volume-plugin-dir /run/volume-plugins
start kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0
start kube-proxy --kubeconfig kubeconfig --cluster-cidr 10.201.0.0/24 --oom-score-adj 0 \
  --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0

cat >Corefile <<CONF
cluster.local {
  bind $address
  kubernetes {
    kubeconfig $KUBECONFIG test
  }
}
. {
  bind $address
  hosts /etc/hosts
}
CONF
start coredns -conf Corefile

cat >kubelet.yaml <<CONF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
volumePluginDir: /run/volume-plugins
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
localStorageCapacityIsolation: true
evictionHard: { nodefs.available: '0%', imagefs.available: '0%' }
imageGCHighThresholdPercent: 100
featureGates: { KubeletInUserNamespace: true }
clusterDNS: [$address]
clusterDomain: cluster.local
CONF
start kubelet --config kubelet.yaml --kubeconfig kubeconfig --root-dir "$state/kubelet" --cert-dir "$state/kubelet-pki" --node-ip "$address"

# As the first process, it also collects whatever a container's shim leaves.
while :; do wait || sleep 1; done
