const React = { createElement: (tag: string, _: unknown, text: string) => `<${tag}>${text}` };
setTimeout(function draw() {
  const badge = <b>yes</b>;
  console.log('paid', badge);
}, 1);
export {};
