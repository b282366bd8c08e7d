# Cleans up after a parent that is killed. Until the parent's pipe closes, it reads:
#
#   +123        a child has started, and leads the session 123
#   -123        that child has ended
#   /tmp/name   a scratch folder is about to be made
#
# The folders are kept as the positional parameters, and the sessions as " 123 456 ".
trap '' HUP INT QUIT TERM
sessions=' '

while IFS= read -r line; do
	case $line in
	+*) sessions="$sessions${line#+} " ;;
	-*) sessions="${sessions%% "${line#-}" *} ${sessions#* "${line#-}" }" ;;
	/*)
		for folder; do
			shift
			[ -d "$folder" ] && set -- "$@" "$folder"
		done
		set -- "$@" "$line"
		;;
	esac
done

# After the command's name, a line of /proc/PID/stat has the state, the parent, the group and the session.
kill_if_in_session() {
	read -r stat <"$1" || return
	set -- ${stat##*) }
	case $sessions in *" $4 "*) kill -s KILL -- "-$3" ;; esac
}

for session in $sessions; do
	kill -s KILL -- "-$session"
done
if [ "$sessions" != ' ' ]; then
	for file in /proc/[0-9]*/stat; do
		kill_if_in_session "$file"
	done
fi

# A second try is for a folder that is read-only, or that a dying child was still writing to.
for folder; do
	[ -d "$folder" ] || continue
	command -p rm -rf "$folder" && continue
	command -p sleep 1
	command -p chmod -R u+rwx "$folder"
	command -p rm -rf "$folder"
done
