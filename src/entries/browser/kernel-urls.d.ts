// The build generates this module, spelling out each URL in the form that bundlers recognise.
declare module "#kernel-urls" {
  const urls: Record<string, URL>;
  export default urls;
}
