// Reads a delay from a timer's label. Any word next to a time may change its meaning ("5 minutes avant"), so only
// neighbours that are known to keep it are accepted.
import { amountOf, secondsIn, type Span } from "../../automata/times.js";

const NUMBER_WORDS = [
  "one|an?|eine[mnr]?|ein",
  "two|zwei",
  "three|drei",
  "four|vier",
  "five|fünf",
  "six|sechs",
  "seven|sieben",
];
const LEADS = [
  "after|wait(s|ing)?|for|every|each|in|within|(time-?out|timer|deadline|delay|period)( of)?",
  "nach|warten?|alle|jede[ns]?|binnen|(innerhalb|frist|wartezeit)( von)?",
];
const SEQUELS = [
  "wait(ing)?|passed|elapsed|expired|over|later|time-?out|timer|deadline|delay|for|without|w/o|no|is|are|has|have",
  "warten|wartezeit|frist|vergangen|verstrichen|abgelaufen|vorbei|um|später|ohne|keine?|ist|sind",
];
const PLAIN_BEFORE = new RegExp(`(^|[:(]|(^|\\s)(${LEADS.join("|")}))\\s*$`, "i");
const PLAIN_AFTER = new RegExp(`^[\\s.,)?!-]*($|(${SEQUELS.join("|")})(?!\\p{L}))`, "iu");
/** A time of day, a rate, a lower bound, working time, or a time that counts from something else than the token's arrival. */
const NO_DELAY =
  /\b(before|prior|since|vor|vorher|bevor|seit|once|twice|times|per|least|earliest|minimum|mindestens|frühestens|uhr|business|working (days?|hours?)|week(days?|ends?)|holidays?|\w*(werk|arbeits|feier)tag\w*|wochenend\w*|(mon|tues|wednes|thurs|fri|satur|sun)days?|months?|monat\w*|years?|jahr\w*)\b|\d[.,]\d{3}\b/i;
const TIME =
  /(?<![\p{L}\d.,/])(\d+(?:[.,]\d+)?)(?:\s*(?:-|–|to|bis|or|oder|\.\.)\s*(\d+(?:[.,]\d+)?))?[\s-]*(\p{L}+)/gu;

interface Mention extends Span {
  /** The seconds in its unit. */
  unit: number;
  start: number;
  end: number;
}

/** The one delay that a text such as "nach 5 Minuten", "2-3 days" or "1 hour 30 min" names. */
export function spanInWords(label: string): Span | undefined {
  const text = withDigits(label);
  const parts = mentionsIn(text);
  if (parts.length === 0 || NO_DELAY.test(label)) return undefined;
  const [before, after] = [text.slice(0, parts[0].start), text.slice(parts.at(-1)!.end)];
  if (!PLAIN_BEFORE.test(before) || !PLAIN_AFTER.test(after) || /\d/.test(before + after)) return undefined;
  const continues = (part: Mention, previous: Mention): boolean =>
    part.unit < previous.unit && /^[\s,]*(and|und)?\s*$/i.test(text.slice(previous.end, part.start));
  if (parts.some((part, index) => part.least > part.most || (index > 0 && !continues(part, parts[index - 1]))))
    return undefined;
  const total = (end: keyof Span): number => parts.reduce((sum, part) => sum + part[end], 0);
  return { least: total("least"), most: total("most") };
}

function withDigits(label: string): string {
  return NUMBER_WORDS.reduce(
    (text, words, index) =>
      text.replace(new RegExp(`\\b(?:${words})(?= (\\p{L}{3,}))`, "giu"), (word, next: string) =>
        secondsIn(next) ? String(index + 1) : word,
      ),
    label,
  );
}

function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(TIME)].flatMap(({ 0: whole, 1: least, 2: most = least, 3: word, index }) => {
    // A lone "m" may be minutes or months.
    const unit = /^m$/i.test(word) ? undefined : secondsIn(word);
    if (!unit) return [];
    return {
      unit,
      least: amountOf(least) * unit,
      most: amountOf(most) * unit,
      start: index,
      end: index + whole.length,
    };
  });
}
