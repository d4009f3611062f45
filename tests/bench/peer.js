// Times brackets-manager on the work that brackets.py gives us, and prints the seconds by store.
const { JsonDatabase } = require("brackets-json-db");
const { BracketsManager } = require("brackets-manager");
const { InMemoryDatabase } = require("brackets-memory-db");

const [folder, entrants, creations, reports] = process.argv.slice(2);
const stores = {
  JSON: (run) => new JsonDatabase(`${folder}/peer-${run}.json`),
  memory: () => new InMemoryDatabase(),
};

async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

async function timesOn(emptyStore) {
  const times = { creating: [], reporting: [] };
  let manager;
  for (let run = 0; run < creations; run++) {
    const seeding = Array.from({ length: entrants }, (_, index) => `G${index}`);
    const stage = { tournamentId: 0, name: "Cup", type: "double_elimination", seeding, settings: { grandFinal: "double" } };
    manager = new BracketsManager(emptyStore(run));
    times.creating.push(await seconds(() => manager.create.stage(stage)));
  }
  for (let id = 0; id < reports; id++) {
    times.reporting.push(await seconds(() => manager.update.match({ id, opponent1: { score: 2, result: "win" }, opponent2: { score: 1 } })));
  }
  return times;
}

async function main() {
  const times = {};
  for (const [name, emptyStore] of Object.entries(stores)) times[name] = await timesOn(emptyStore);
  console.log(JSON.stringify(times));
}

main();
