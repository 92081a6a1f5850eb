enum State { New, Paid }
const logged = (method: any, _context: unknown) => method;

class Order {
  constructor(private readonly id: number, public state: State = State.New) {}

  @logged
  async pay(): Promise<void> {
    await new Promise<void>((resolve) => setTimeout(resolve, 1));
    this.state = State.Paid;
    console.log('paid', this.id, State[this.state]);
  }
}
new Order(7).pay();
export {};
