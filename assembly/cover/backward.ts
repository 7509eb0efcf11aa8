// The backward step (Abdulla, Čerāns, Jonsson and Tsay, 1996). A member is a marking from which a target can be covered,
// and expanding it adds its minimal predecessors. The search ends when a member is at most the initial marking.
import { markingOf, Member, tokensAt } from "./layout";
import { Arc, ARC_BYTES, firstArcOf, placeAt, Rule } from "./net";
import { MORE, offerChanged, PAUSED, TOO_LARGE, work } from "./offers";

const MOST_PREDECESSORS: u32 = 1 << 21;

let predecessors: u32 = 0;

/** Gives PAUSED once `work` has passed `lastStep`. A call with the same `expansion` then does the rest. */
export function expandBackwards(member: Member, expansion: u32, lastStep: u32): i32 {
  for (let i: u32 = 0; i < member.size; i++) {
    const place = placeAt(tokensAt(markingOf(member), i).place);
    for (let producer = place.producers; producer < place.producersEnd; producer += 4) {
      const rule = load<Rule>(producer);
      if (rule.tried == expansion) continue;
      rule.tried = expansion;
      const status = fireBackwards(member, rule);
      if (status != MORE) return status;
      if (i32(work() - lastStep) > 0) return PAUSED;
    }
  }
  return MORE;
}

function fireBackwards(member: Member, rule: Rule): i32 {
  const marking = markingOf(member);
  const firstArc = firstArcOf(rule);
  let i: u32 = 0;
  for (let at = firstArc; at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    while (i < member.size && tokensAt(marking, i).place < arc.place) i++;
    const count = i < member.size && tokensAt(marking, i).place == arc.place ? tokensAt(marking, i).count : 0;
    arc.wanted = count > arc.produce ? count - arc.produce : 0;
    arc.left = arc.read;
  }
  predecessors = 0;
  return supplyFrom(firstArc, member, rule);
}

// Meets what the arcs from `first` on want, in every minimal way.
function supplyFrom(first: usize, member: Member, rule: Rule): i32 {
  for (let at = first; at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    let missing = arc.wanted;
    for (let source = arc.sources; source < arc.sourcesEnd; source += 4)
      missing -= min(missing, load<Arc>(source).left);
    if (missing > 0) return distribute(missing, arc.sources, arc, member, rule);
  }
  for (let at = firstArcOf(rule); at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    arc.count = arc.left + arc.consume;
  }
  return offerChanged(member, rule);
}

// Shares `missing` tokens among an arc's sources from `first` on. With no source, as after a reset, there is no way.
function distribute(missing: u32, first: usize, arc: Arc, member: Member, rule: Rule): i32 {
  let status = MORE;
  for (let source = first; source < arc.sourcesEnd; source += 4) {
    const supplier = load<Arc>(source);
    const least = source + 4 == arc.sourcesEnd ? missing : 1;
    for (let share = missing; share >= least && status == MORE; share--) {
      supplier.left += share;
      if (share == missing) status = supplyFrom(changetype<usize>(arc) + ARC_BYTES, member, rule);
      else status = distribute(missing - share, source + 4, arc, member, rule);
      supplier.left -= share;
    }
    if (status != MORE) break;
  }
  return ++predecessors > MOST_PREDECESSORS ? TOO_LARGE : status;
}
