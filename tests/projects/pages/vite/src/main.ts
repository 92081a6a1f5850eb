import './style.css';
import { type Counter, save } from './store';

enum Step {
  One = 1,
}
const counter: Counter = { clicks: 0 };
const button = document.querySelector<HTMLButtonElement>('#b')!;

button.addEventListener('click', async function count(): Promise<void> {
  counter.clicks += Step.One;
  console.log('clicked', counter.clicks);
  await save(counter);
  requestAnimationFrame(function draw(): void {
    button.textContent = `${counter.clicks}`;
    console.log('drawn', button.textContent);
  });
});
