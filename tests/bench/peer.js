// Times brackets-manager on the work that brackets.py gives us, and prints the seconds.
const { JsonDatabase } = require("brackets-json-db");
const { BracketsManager } = require("brackets-manager");

const [file, entrants, reports] = process.argv.slice(2);
const manager = new BracketsManager(new JsonDatabase(file));

async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

async function main() {
  const seeding = Array.from({ length: entrants }, (_, index) => `G${index}`);
  const stage = { tournamentId: 0, name: "Cup", type: "double_elimination", seeding, settings: { grandFinal: "double" } };
  const times = [await seconds(() => manager.create.stage(stage))];
  for (let id = 0; id < reports; id++) {
    times.push(await seconds(() => manager.update.match({ id, opponent1: { score: 2, result: "win" }, opponent2: { score: 1 } })));
  }
  console.log(JSON.stringify(times));
}

main();
