setTimeout(() => {
  console.log('timer', document.readyState);
  addEventListener('load', () => console.log('load'));
  document.addEventListener('DOMContentLoaded', () => console.log('ready'));
});
Promise.resolve().then(() => console.log(document.readyState));
