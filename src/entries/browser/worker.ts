// The Web Worker's entry. WebKit runs an entry again when a chunk imports it, and bundlers make chunks do so for all
// that they share with it. So it imports nothing up front, and acts only on the one message that brings its port.
addEventListener("message", ({ ports: [port] }) => {
  import("./service.js").then(({ serve }) => serve(port)).catch(reportError);
});
