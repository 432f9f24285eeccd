/** Give `wait` to the model's stand-in, and its agents stay in mid-turn until `open` is called. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { wait: () => opened, open: () => open() };
}
