// Makes up how a call is asked: whether its asker waits, can take a late answer, and asks again.

/** A pending one has no countdown, or the shorter would end it before the person's first key. */
const [INSTANT, HOUR] = [0.02, 3600];

/** The fields of a call that are no part of its questions. */
function makeRules(takesLateAnswer, waits, random) {
  const timeoutSeconds = random.pick([undefined, HOUR, takesLateAnswer && !waits ? INSTANT : HOUR]);
  return { wait: waits ? undefined : false, timeoutSeconds };
}

export function planAsking(random) {
  const onSocket = random.chance(0.4);
  const takesLateAnswer = !onSocket && random.chance(0.75);
  return { onSocket, takesLateAnswer, rules: makeRules(takesLateAnswer, random.chance(0.6), random) };
}

/** Gives a `join` to some of the turns that begin with the questionnaire pending. `cancels` names one of the two asks. */
export function planJoins({ takesLateAnswer, rules }, turns, random) {
  for (const [index, turn] of turns.entries()) {
    const isPending = index === 0 ? takesLateAnswer && rules.wait === false : turns[index - 1].laterKeys;
    if (!isPending || !random.chance(0.4)) continue;
    turn.join = {
      rules: makeRules(true, random.chance(0.6), random),
      cancels: random.pick([undefined, undefined, "own", "own", "first"]),
      cancelsAtOnce: random.chance(0.4),
    };
  }
}
