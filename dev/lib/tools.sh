# shellcheck shell=bash
# Sourced by the commands in dev/. Puts the programs that they need on PATH, installing missing ones into .tools/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/.tools
cd "$root" || exit

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# The conda-forge packages that provide a program.
packages_of() {
  case $1 in
    kube-apiserver | kube-controller-manager | kubectl) echo kubernetes-server=1.34 kubernetes-client=1.34 ;;
    helm) echo kubernetes-helm ;;
    minio) echo minio-server ;;
    initdb | postgres | psql | pg_*) echo postgresql ;;
    *) echo "$1" ;;
  esac
}

# Without a conda of any kind, takes micromamba from its makers' release and checks it against their checksum.
find_conda() {
  local name platform url
  for name in micromamba mamba conda "$tools/micromamba"; do
    command -v "$name" && return
  done
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    *) return 1 ;;
  esac
  url=${MICROMAMBA_RELEASE:-https://github.com/mamba-org/micromamba-releases/releases/latest/download}/micromamba-$platform
  curl -fsSL -o "$tools/micromamba.new" "$url" &&
    echo "$(curl -fsSL "$url.sha256" | cut -c1-64)  $tools/micromamba.new" | sha256sum --check --status &&
    chmod +x "$tools/micromamba.new" && mv "$tools/micromamba.new" "$tools/micromamba" && echo "$tools/micromamba"
}

add_installed_to_path() {
  local folder
  # Debian keeps PostgreSQL's server programs off PATH. Where only some are linked there, the rest lie beside them.
  if folder=$(command -v initdb); then
    folder=$(dirname "$(readlink -f "$folder")")
    [[ :$PATH: == *":$folder:"* ]] || PATH=$folder:$PATH
  else
    for folder in /usr/lib/postgresql/*/bin; do
      [[ ! -x $folder/initdb ]] || PATH=$folder:$PATH
    done
  fi
  for folder in "$tools"/*/bin; do
    [[ ! -f ${folder%/bin}/.complete || :$PATH: == *":$folder:"* ]] || PATH=$folder:$PATH
  done
}

from_conda() {
  local conda packages
  read -ra packages <<<"$(packages_of "$1")"
  conda=$(find_conda) || fail "$1 is missing; put it on PATH, or install micromamba so that it can be fetched"
  MAMBA_ROOT_PREFIX=$tools/.cache "$conda" create -y -q -p "$tools/$1" --override-channels -c conda-forge "${packages[@]}"
}

# Runs apt-get on package lists in the current folder, which needs no root.
local_apt() {
  mkdir -p lists/partial
  apt-get -qq -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)" "$@"
}

enter_apt_folder() {
  command -v apt-get >/dev/null && mkdir -p "$tools/$1"/{bin,apt} && cd "$tools/$1/apt" || return
  local_apt update &>/dev/null || true
}

unpack_deb() { dpkg -x ./*.deb . && mv "usr/bin/$1" ../bin/ && rm -rf "$PWD"; }

# conda-forge's prometheus lacks promtool.
promtool_from_apt() (
  enter_apt_folder promtool &&
    { local_apt download promtool 2>/dev/null || local_apt download prometheus; } && unpack_deb promtool
)

# Debian 13 has etcd 3.5. With the 3.4 of Debian 12 and conda-forge, the API server cannot answer lists from its cache.
etcd_from_debian() (
  enter_apt_folder etcd || exit
  # shellcheck disable=SC2016
  mirror=$(local_apt indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >trixie.list
  trixie=(-o "Dir::Etc::sourcelist=$PWD/trixie.list" -o Dir::Etc::sourceparts=-)
  [[ -n $mirror ]] && local_apt "${trixie[@]}" update && local_apt "${trixie[@]}" download etcd-server &&
    unpack_deb etcd && "$tools/etcd/bin/etcd" --version >/dev/null
)

promtool_from_makers() (
  version=3.5.0
  name=prometheus-$version.linux-$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  url=${PROMETHEUS_RELEASE:-https://github.com/prometheus/prometheus/releases/download/v$version}
  mkdir -p "$tools/promtool/bin" && cd "$tools/promtool" && curl -fsSLO "$url/$name.tar.gz" &&
    curl -fsSL "$url/sha256sums.txt" | sha256sum --check --ignore-missing --status &&
    tar -xzf "$name.tar.gz" -C bin --strip-components=1 "$name/promtool"
)

need() {
  local program
  command -v java >/dev/null || fail "java is missing; install a JDK, version 17 or later"
  command -v mvn >/dev/null || fail "mvn is missing; install Maven"
  add_installed_to_path
  for program in "$@"; do
    command -v "$program" >/dev/null && continue
    echo "Installing $program into .tools/" >&2
    mkdir -p "$tools"
    rm -rf "${tools:?}/$program"
    if case $program in
      promtool) promtool_from_apt || promtool_from_makers ;;
      etcd) etcd_from_debian || { rm -rf "${tools:?}/etcd" && from_conda etcd; } ;;
      *) from_conda "$program" ;;
    esac >&2 && [[ -x $tools/$program/bin/$program ]]; then
      touch "$tools/$program/.complete"
    else
      fail "$program is missing and could not be fetched; put it on PATH"
    fi
    add_installed_to_path
  done
}

need_control_plane() { need etcd kube-apiserver kube-controller-manager kubectl; }

need_postgres() { need initdb postgres psql pg_basebackup pg_controldata pg_ctl pg_dump pg_restore pg_waldump; }

# Builds the jar and the test classes unless they are newer than every source, and sets $classpath.
build() {
  if [[ ! -f target/classpath || ! -f target/tenant-operator.jar ||
    -n $(find pom.xml src generated -newer target/classpath -print -quit) ]]; then
    echo "Building" >&2
    mvn -B -q -DskipTests package dependency:build-classpath -Dmdep.outputFile=target/classpath >&2
    touch target/classpath
  fi
  # shellcheck disable=SC2034
  classpath=target/test-classes:target/classes:$(<target/classpath)
}
