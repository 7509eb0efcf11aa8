// The one random generator: SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). Its state is a single counter, so starting
// a stream costs as little as a draw, and every run of a model can have a stream of its own. A run then depends only on
// the seed and its number, and not on the thread that makes it.

/** What the counter gains with each draw. A hot loop may keep the counter in a local: `bitsAt((local += STRIDE))`. */
export const STRIDE: u64 = 0x9e3779b97f4a7c15;
const UNIT: f64 = 1.0 / 9007199254740992.0;

let counter: u64 = 0;
/** The next draw is made ahead, so that a jump which depends on it need not wait for the multiplications. */
let ahead: u64 = bitsAt((counter += STRIDE));

/** The 64 random bits that belong to a value of the counter. */
@inline
export function bitsAt(position: u64): u64 {
  let bits = (position ^ (position >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** The counter at which a stream starts. Seed and number are whole and below 2^53. */
@inline
export function streamStart(seed: f64, stream: f64): u64 {
  return bitsAt(bitsAt(u64(i64(seed)) + STRIDE) + u64(i64(stream)) * STRIDE);
}

/** Moves to the start of the stream with this number. */
export function startStream(seed: f64, stream: f64): void {
  ahead = bitsAt((counter = streamStart(seed, stream) + STRIDE));
}


@inline
export function randomBits(): u64 {
  const bits = ahead;
  ahead = bitsAt((counter += STRIDE));
  return bits;
}

/** Maps random bits to [0, 1). */
@inline
export function unitOf(bits: u64): f64 {
  return f64(i64(bits >> 11)) * UNIT;
}

/** Uniform on [0, 1). */
export function uniform(): f64 {
  return unitOf(randomBits());
}

/** Uniform on the whole numbers below `bound`, with a bias under 2^-64 for each. */
@inline
export function randomBelow(bound: u32): u32 {
  const bits = randomBits();
  return u32(((bits >> 32) * u64(bound) + (((bits & 0xffffffff) * u64(bound)) >> 32)) >> 32);
}

// The ziggurat of Marsaglia and Tsang (2000): layers of equal area under exp(-x). `widths` has the width of each, from the
// bottom one, which includes the tail, to the 0 above the top.
const LAYERS: u32 = 256;
const TAIL_START: f64 = 7.69711747013104972;
const LAYER_AREA: f64 = 0.0039496598225815571993;
const widths = memory.data((LAYERS + 1) * 8, 8);

store<f64>(widths, TAIL_START + 1);
for (let layer: u32 = 1, width = TAIL_START; layer < LAYERS; layer++) {
  store<f64>(widths + layer * 8, width);
  width = -Math.log(LAYER_AREA / width + Math.exp(-width));
}

/** Maps random bits to the exponential distribution with mean 1. */
@inline
export function exponentialOf(bits: u64): f64 {
  const layer = widths + (u32(bits) & (LAYERS - 1)) * 8;
  const point = unitOf(bits) * load<f64>(layer);
  return point < load<f64>(layer, 8) ? point : exponentialAtEdge(bits, layer, point);
}

// One draw in fifty needs more randomness, which it takes from a stream that starts at its own bits.
function exponentialAtEdge(bits: u64, layer: usize, point: f64): f64 {
  const draw = unitOf(bitsAt(bits + STRIDE));
  if (layer == widths) return TAIL_START - Math.log(1 - draw);
  const floor = Math.exp(-load<f64>(layer));
  if (floor + draw * (Math.exp(-load<f64>(layer, 8)) - floor) < Math.exp(-point)) return point;
  return exponentialOf(bitsAt(bits + STRIDE + STRIDE));
}

/** Exponential with mean 1. */
export function exponential(): f64 {
  return exponentialOf(randomBits());
}
