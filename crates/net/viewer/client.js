/** Applies a spectator's update to a map of bodies. */
export function apply(bodies, buffer) {
  const bytes = new Uint8Array(buffer).values();
  const byte = () => bytes.next().value;
  const varint = (low = byte()) => (low < 128 ? low : low - 128 + 128 * varint());
  const zigzag = (n = varint()) => (n % 2 ? -(n + 1) / 2 : n / 2);
  const each = (read) => {
    for (let count = varint(), id = 0; count > 0; count--) read((id += varint()));
  };
  byte(), varint(), byte();
  each((id) => bodies.delete(id));
  each((id) => bodies.set(id, { look: byte(), box: [zigzag(), zigzag(), varint(), varint()], user: varint() }));
  each((id) => [0, 1].forEach((axis) => (bodies.get(id).box[axis] += zigzag())));
}
