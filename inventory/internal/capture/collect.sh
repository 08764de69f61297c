#!/bin/sh
# updrift's collector. It prints this host's packages and yum settings, and changes nothing.
# It needs only a shell and rpm. Run it as root, so that it can read every setting:
#
#   sh collect.sh > NAME.txt
#
# Comments, user names, passwords and credentials in URLs are left out. No key or
# certificate is read. To capture a mounted system, give its root as an argument.

root=${1:-${UPDRIFT_ROOT:-}}
case $root in '' | /*) ;; *) root=$PWD/$root ;; esac
root=${root%/}
LC_ALL=C
export LC_ALL
set -f

# The only options of yum's files whose values leave the host.
options='
@OPTIONS@
'

newline='
'
tab=$(printf '\t')
cr=$(printf '\r')
mark=$(printf '\357\273\277')
queue=$newline # files still to print, one "KIND PATH" a line
known=$newline # files ever queued
used=' '       # the yum variables that the printed lines name

# trim sets $trimmed to $1 without the blanks around it.
trim() {
	trimmed=${1#"${1%%[! "$tab"]*}"}
	trimmed=${trimmed%"${trimmed##*[! "$tab$cr"]}"}
}

# lower sets $lowered to $1 in lower case.
lower() {
	lowered=$1
	case $1 in *[A-Z]*) ;; *) return 0 ;; esac
	for pair in Aa Bb Cc Dd Ee Ff Gg Hh Ii Jj Kk Ll Mm Nn Oo Pp Qq Rr Ss Tt Uu Vv Ww Xx Yy Zz; do
		while case $lowered in *"${pair%?}"*) ;; *) false ;; esac do
			lowered=${lowered%%"${pair%?}"*}${pair#?}${lowered#*"${pair%?}"}
		done
	done
}

# scrub_address sets $address to $1, which is what follows "://", without user and
# password, and without the parameters that do not select a repository.
scrub_address() {
	address=$1
	host=${address%%[/?]*}
	case $host in
	*@* | [!\[]*:*[!0-9]* | :*) address=${address##*@} ;;
	esac
	case $address in *\?*) ;; *) return 0 ;; esac
	query=${address#*\?}
	after=${query#"${query%%[ "$tab",]*}"}
	query=${query%"$after"}\&
	address=${address%%\?*}
	separator='?'
	while [ -n "$query" ]; do
		case ${query%%=*} in
		repo | release | arch | infra | content | path | country | cc | protocol)
			address=$address$separator${query%%&*}
			separator='&'
			;;
		esac
		query=${query#*&}
	done
	address=$address$after
}

# scrub sets $clean to $1 without the credentials in its URLs.
scrub() {
	clean=$1
	case $1 in *://*) ;; *) return 0 ;; esac
	clean=${1%%://*}
	rest=${1#*://}
	while case $rest in *://*) ;; *) false ;; esac do
		scrub_address "${rest%%://*}"
		clean=$clean://$address
		rest=${rest#*://}
	done
	scrub_address "$rest"
	clean=$clean://$address
}

# scrub_bare is scrub for a value that may be an address with no scheme.
scrub_bare() {
	case $1 in
	*://*) scrub "$1" ;;
	*) scrub_address "$1" && clean=$address ;;
	esac
}

# want KIND PATTERN queues the files that match.
want() {
	set +f
	IFS=$newline
	for file in "$root"/${2#/}; do
		file=${file#"$root"}
		case $known in *"$newline$file$newline"*) continue ;; esac
		[ -f "$root$file" ] || continue
		known=$known$file$newline
		queue="$queue$1 $file$newline"
	done
	unset IFS
	set -f
}

# follow OPTION VALUE queues the files that a value names, and notes its variables.
follow() {
	rest=$2
	while case $rest in *\$*) ;; *) false ;; esac do
		rest=${rest#*\$}
		lower "${rest%%[!A-Za-z0-9_]*}"
		case $used in *" $lowered "*) ;; *) used="$used$lowered " ;; esac
	done
	case $1:$2 in reposdir:* | pluginconfpath:* | locklist:* | include:* | *glob:*) ;; *) return 0 ;; esac
	option=$1
	IFS=" $tab,"
	# yum splits lists at blanks and commas
	set -- $2
	unset IFS
	for word; do
		word=${word#file://}
		case $option:$word in
		*://*) ;;
		*:glob:*) want list "${word#glob:}" ;;
		reposdir:*) want ini "${word%/}/*.repo" ;;
		pluginconfpath:*) want ini "${word%/}/*.conf" ;;
		locklist:*) want list "$word" ;;
		include:/*) want ini "$word" ;;
		include:*) want ini "${path%/*}/$word" ;;
		esac
	done
}

# Each print_ function reads a file and prints one line for each of its lines, so that
# line numbers stay true.

print_ini() {
	key=
	while IFS= read -r line || [ -n "$line" ]; do
		line=${line#"$mark"}
		trim "$line"
		case $trimmed in
		'') printf '|\n' && continue ;;
		\[*\]*) key= && printf '|%s]\n' "${trimmed%%\]*}" && continue ;;
		include=* | include[\ "$tab"]*=*)
			trim "${trimmed#*=}" && scrub "$trimmed" && follow include "$clean"
			printf '|include=%s\n' "$clean" && continue
			;;
		esac
		case $line in
		[\#\;]* | [Rr][Ee][Mm]\ *) printf '|#\n' && continue ;;
		[\ "$tab"]*) lead=' ' value=$trimmed ;;
		*[=:]*)
			trim "${line%%[=:]*}" && lower "$trimmed" && key=$lowered lead=$lowered=
			trim "${line#*[=:]}" && value=$trimmed
			case ${value%%;*} in *[\ "$tab"]) value=${value%%;*} ;; esac
			;;
		*) key= ;;
		esac
		if [ -z "$key" ]; then
			printf '|(a line that yum cannot parse)\n'
			continue
		fi
		# Yum takes "#" for part of a value. What follows it counts only in a list of packages.
		case $key in
		exclude | includepkgs | installonlypkgs | protected_packages) ;;
		*) case " $value" in *[\ "$tab"]\#*) value=${value%%\#*}\# ;; esac ;;
		esac
		case $options in
		*[\ "$newline"]"$key"[\ "$newline"]*)
			if [ "$key" = proxy ]; then scrub_bare "$value"; else scrub "$value"; fi
			follow "$key" "$clean"
			printf '|%s%s\n' "$lead" "$clean"
			;;
		*) printf '|#\n' ;;
		esac
	done
}

print_list() {
	while IFS= read -r line || [ -n "$line" ]; do
		trim "${line#"$mark"}"
		case $trimmed in \#*) trimmed='#' ;; esac
		scrub "$trimmed"
		printf '|%s\n' "$clean"
	done
}

print_variable() {
	IFS= read -r line
	trim "$line"
	scrub_bare "$trimmed"
	printf '|%s\n' "$clean"
}

print_node() {
	keep=
	while IFS= read -r line || [ -n "$line" ]; do
		trim "$line"
		case $trimmed in \#*) line= ;; esac
		case $line in
		nodeName:* | imageConfig:* | kubeletArguments:*) keep=yes ;;
		'' | [\ -]*) ;;
		*) keep= ;;
		esac
		scrub "${keep:+${line%% \#*}}"
		printf '|%s\n' "$clean"
	done
}

print_queue() {
	while [ "$queue" != "$newline" ]; do
		queue=${queue#"$newline"}
		next=${queue%%"$newline"*}
		queue=${queue#"$next"}
		path=${next#* }
		if [ -r "$root$path" ]; then
			printf '@file %s\n' "$path"
			"print_${next%% *}" <"$root$path"
		else
			printf '@unreadable %s\n' "$path"
		fi
	done
}

print_packages() {
	set -- -qa --qf '@QUERYFORMAT@'
	if [ -n "$root" ]; then
		# rpm would create a database that is absent.
		[ -d "$root/var/lib/rpm" ] || { echo "error: no rpm database in /var/lib/rpm" && return; }
		set -- --dbpath "$root/var/lib/rpm" "$@"
	fi
	# Complaints are held back, or they would land in the middle of a line.
	{ complaints=$(rpm "$@" 2>&1 >&3 </dev/null); } 3>&1 || complaints="$complaints${newline}error: rpm ended with status $?"
	printf '%s\n' "$complaints"
}

echo 'updrift-capture 1'
if [ -e "$root/run/ostree-booted" ]; then echo 'kind atomic'; else echo 'kind rpm'; fi
if [ -z "$root" ]; then
	echo "kernel $(uname -r 2>/dev/null)"
fi

want ini /etc/yum.conf
want ini /etc/yum/yum.conf
want ini '/etc/yum.repos.d/*.repo'
want ini '/etc/yum/repos.d/*.repo'
want ini '/etc/yum/pluginconf.d/*.conf'
want list /etc/yum/pluginconf.d/versionlock.list
want list '/etc/yum/protected.d/*.conf'
want node /etc/origin/node/node-config.yaml
print_queue

for name in $used; do
	case $name in
	*pass* | *pwd* | *token* | *secret* | *key* | *auth* | *cred* | *user*) ;;
	*) [ -h "$root/etc/yum/vars/$name" ] || want variable "/etc/yum/vars/$name" ;;
	esac
done
print_queue

# Of these, it matters only that they exist.
for path in /etc/sysconfig/rhn/systemid /etc/dnf/dnf.conf; do
	[ ! -e "$root$path" ] || printf '@file %s\n' "$path"
done

# A directory that cannot be searched would pass for an empty one.
for path in /etc/yum /etc/yum.repos.d /etc/yum/pluginconf.d /etc/yum/protected.d /etc/yum/vars /etc/origin /etc/origin/node; do
	[ ! -d "$root$path" ] || { [ -r "$root$path" ] && [ -x "$root$path" ]; } || printf '@unreadable %s\n' "$path"
done

echo '@packages'
print_packages
echo '@end'
