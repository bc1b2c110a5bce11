import { admin } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { count, percent } from "../lib/words.js";
import { columnChart, intervalChart, table } from "../parts/charts.js";
import { badge, card, empty, heading, select } from "../parts/controls.js";
import { live } from "../parts/live.js";

const SPANS = { month: "Last 30 days", week: "Last 7 days", quarter: "Last 90 days", year: "Last 365 days" };
const DAYS = { week: 7, month: 30, quarter: 90, year: 365 };
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });
const MOST_USERS = 10;

const amount = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
const brief = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const points = (share) => `${Math.round(100 * share)} points`;

/** A request may cost a hundredth of a cent. */
function dollars(value) {
  const digits = value && value < 1 ? { minimumSignificantDigits: 2, maximumSignificantDigits: 2 } : {};
  return value.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

const MEASURES = {
  helped: ["Replies rated as helpful", percent, points],
  requests_per_user: ["Requests for each user", amount],
  cost_per_request: ["Cost of a request", dollars],
  tokens_added_per_request: ["Tokens that memory added to a request", amount],
  prompt_tokens_per_request: ["Prompt tokens in a request", amount],
  cached_tokens_per_request: ["Cached tokens in a request", amount],
};

export function costsPage() {
  const span = select("Period", SPANS, () => region.reload());
  const region = live(() => report(DAYS[span.value]), "div.stack");
  const purpose = ["What chats have used in the tenant ", said(session.identity.tenant), ". Days are in UTC."];
  return h("div.stack", heading("Cost", purpose, span), region);
}

async function report(length) {
  const days = Array.from({ length }, (_, at) => new Date(Date.now() - (length - 1 - at) * 86_400_000));
  const dayOf = (day) => day.toISOString().slice(0, 10);
  const since = dayOf(days[0]);
  const [{ data, rollouts }, users] = await Promise.all([
    admin.get("/report", { by: "day", since, limit: length + 1 }),
    admin.all("/report", { by: "user", since }),
  ]);
  if (!data.length) return empty("No chats in these days", "Each request that a provider accepts is counted here.");
  const total = (name) => data.reduce((sum, row) => sum + row[name], 0);
  const byDay = new Map(data.map((row) => [row.day, row]));
  const daily = (title, format, series) => {
    const values = (row) => Object.values(series).map((value) => (row ? value(row) : 0));
    const columns = days.map((day) => ({ label: DAY.format(day), values: values(byDay.get(dayOf(day))) }));
    return card(title, columnChart({ title, series: Object.keys(series), points: columns, format }));
  };
  const tokens = { "Added to prompts": (row) => row.tokens_added };
  if (total("tokens_withheld")) tokens["In shadow, not sent"] = (row) => row.tokens_withheld;
  const rest = (row) => Math.max(0, row.cost - row.memory_cost);
  return [
    tiles(total),
    gaps(total),
    h(
      "div.pair",
      daily("Estimated cost by day", dollars, { Memory: (row) => row.memory_cost, "The rest": rest }),
      daily("Memory's tokens by day", amount, tokens),
    ),
    rollouts.length
      ? rollouts.map(comparison)
      : card("Roll-out", h("p.muted", "Give a share of the users memory, and the two groups are compared here.")),
    byUser(users),
  ];
}

function tiles(total) {
  const tile = (label, value, detail) => h("div.card.tile", h("span", label), h("strong", value), h("small", detail));
  const share = (part, whole) => (total(whole) ? percent(total(part) / total(whole)) : "–");
  const isPriced = total("requests") > total("requests_without_usage") + total("requests_without_price");
  const ofMemory = total("memory_cost") ? `memory's part is ${dollars(total("memory_cost"))}` : "";
  return h(
    "div.tiles",
    tile("Requests", brief(total("requests")), `${share("cached_tokens", "prompt_tokens")} of prompt tokens cached`),
    tile("Tokens added", brief(total("tokens_added")), "by memory, as estimated"),
    tile("Estimated cost", isPriced ? dollars(total("cost")) : "Unknown", ofMemory),
    tile("Rated as helpful", share("helped", "ratings"), count(total("ratings"), "rating")),
  );
}

function gaps(total) {
  const causes = {
    requests_without_usage: "for which the provider gave no token counts",
    requests_without_price: "to a model with no known price",
  };
  const left = Object.entries(causes).filter(([name]) => total(name));
  const words = left.map(([name, cause]) => `${count(total(name), "request")} ${cause}`);
  return left.length > 0 && h("p.notice", `The cost leaves out ${words.join(", and ")}.`);
}

function comparison({ rollout, measures }) {
  const { memory, held_out: heldOut } = measures.requests_per_user;
  const measure = ([name, [title, format, formatGap = format]]) => {
    const groups = [
      { name: "With memory", ...measures[name].memory },
      { name: "Held out", ...measures[name].held_out },
    ];
    const parts = [h("h3", title), intervalChart(groups, format), verdict(measures[name].difference, formatGap)];
    return h("div.stack.close", { role: "group", "aria-label": title }, parts);
  };
  return card(
    `Roll-out at ${rollout}%`,
    h(
      "p.muted",
      `${count(memory.users, "user")} had memory, and ${amount(heldOut.users)} did not. `,
      "A dot is the mean over a group's users, and its line is the 95% interval.",
    ),
    h("div.pair.measures", Object.entries(MEASURES).map(measure)),
  );
}

function verdict({ mean, low, high }, format) {
  if (low === null) return h("small.line", badge("too few users"), "An interval takes ten in each group.");
  const signed = (value) => `${value < 0 ? "−" : "+"}${format(Math.abs(value))}`;
  const finding = low > 0 ? "higher with memory" : high < 0 ? "lower with memory" : null;
  const gap = `${signed(mean)} (${signed(low)} to ${signed(high)})`;
  return h("small.line", finding ? badge(finding, "note") : badge("no clear difference"), gap);
}

function byUser(users) {
  const most = users.toSorted((first, second) => second.tokens_added - first.tokens_added).slice(0, MOST_USERS);
  const row = ({ user, within, requests, tokens_added: added, cost, memory_cost: ofMemory }) => [
    user === null ? h("em.muted", "Unnamed or erased") : [said(user), within && h("small", " within ", said(within))],
    amount(requests),
    amount(added),
    ...[cost, ofMemory].map((value) => (value ? dollars(value) : "–")),
  ];
  return card(
    "By user",
    users.length > MOST_USERS && h("p.muted", `The ${MOST_USERS} of ${amount(users.length)} with most tokens added.`),
    table(["User", "Requests", "Tokens added", "Cost", "Memory's part"], most.map(row)),
  );
}
