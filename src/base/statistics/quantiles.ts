// These libraries take a while to load, so reach this folder through `await import()`. Only seed.ts is light.
export { default as betaCdf } from "@stdlib/stats-base-dists-beta-cdf";
export { default as betaQuantile } from "@stdlib/stats-base-dists-beta-quantile";
export { default as normalQuantile } from "@stdlib/stats-base-dists-normal-quantile";
export { default as studentQuantile } from "@stdlib/stats-base-dists-t-quantile";
export { default as normalCdf } from "@stdlib/stats-base-dists-normal-cdf";
export { default as studentCdf } from "@stdlib/stats-base-dists-t-cdf";
