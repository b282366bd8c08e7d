# RUNS has a word for each run, with a letter for each case: G green, R red, E error. The last word repeats.
word=$(echo "${RUNS:-GGG}" | cut -d ' ' -f "$((OPERATOR_RUN + 1))")
word=${word:-${RUNS##* }}

for id in flaky refund hours; do
  case $word in
    G*) result='"pass": true, "score": 0.91' ;;
    R*) result='"pass": false, "score": 0.42' ;;
    *) result='"error": true' ;;
  esac
  echo "{\"case\": \"$id\", \"check\": \"rubric\", $result}"
  word=${word#?}
done > "$OPERATOR_RESULTS"
