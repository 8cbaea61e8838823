// An ensemble: its members, each pinned to a version, and their weights.
import { el } from "../../lib/dom.js";
import { action, card, choice } from "../parts/fields.js";
import { isNumber, total } from "../parts/numbers.js";
import { numberColumn, ruleTable } from "../parts/rules.js";

// The server pins a member that comes without its document.
const pinned = ({ slug, version }, weight) => ({ slug, weight, version, document: null });

export default function edit(root) {
  const { session } = root;
  const members = root.at("members");
  const offered = session.library.filter(({ engine }) => engine !== root.value.engine);
  const currentOf = (slug) => offered.find((each) => each.slug === slug);
  const repin = (member, slug) => member.put(pinned(currentOf(slug), member.value.weight));
  const version = (member) => {
    const { slug, version: number } = member.value;
    const newest = currentOf(slug)?.version;
    const update = () => action(session, `Use version ${newest}`, () => repin(member, slug)) || el("span", { class: "badge warning" }, `${newest} is current`);
    const copy = el("span", { class: "badge warning", title: "Its numbers are kept in this ensemble, and are no published version's." }, "own copy");
    return el("span", { class: "row" }, number ? String(number) : member.value.document ? copy : "current", newest && newest !== number && update());
  };
  const share = (member) => {
    const shown = el("span", { class: "value number share" });
    session.watch(() => {
      const part = member.value.weight / total(members.value.map(({ weight }) => weight).filter(isNumber));
      shown.textContent = Number.isFinite(part) ? `${(100 * part).toFixed(1)}%` : "–";
      shown.style.setProperty("--share", part || 0);
    });
    return shown;
  };
  const names = offered.map(({ slug, name }) => [slug, `${slug}: ${name}`]);
  const columns = [
    { head: "Knowledge base", cell: (member) => choice(member.at("slug"), `Member ${member.key + 1}`, names, (slug) => repin(member, slug)) },
    { head: "Version", cell: version },
    numberColumn("Weight", "weight", (member) => member.value.slug),
    { head: "Share", kind: "num", cell: share },
  ];
  const blank = () => pinned(offered.find(({ slug }) => !members.value.some((member) => member.slug === slug)) ?? offered[0], 1);
  const help = "The threat value is the weighted mean of the members that give a score. Each stays at its pinned version until it is moved on here.";
  return card("Members", { help }, ruleTable(members, "Members", columns, { noun: "member", blank }));
}
