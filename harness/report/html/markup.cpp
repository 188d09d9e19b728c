#include "report/html/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/numbers.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t longest_text = 4'000;
constexpr std::size_t most_table_bytes = 1'500'000;
constexpr std::size_t most_card_bytes = 10'000'000;
constexpr std::size_t most_findings_in_a_card = 20;
constexpr std::size_t open_findings = 2;

bool column_has_numbers(const TextTable& table, std::size_t column) {
  return std::all_of(table.rows.begin(), table.rows.end(), [&](const auto& row) {
    const std::string& cell = row[column];
    return column > 0 && (cell.empty() || cell == "-" || parse_number(cell));
  });
}

std::string badge_html(std::string_view word) {
  const bool good = word == "pass" || word == "holds" || word.starts_with("fails ");
  return fmt::format(R"(<span class="badge {}">{}</span>)", good ? "good" : "bad",
                     markup_text(word));
}

/// One fault often trips many checks. Those that explain themselves come first, and the rest fold.
std::string findings_html(const Card& card, std::size_t shown) {
  std::vector<std::size_t> order(shown);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t k) { return !card.findings[k].note.empty(); });
  const std::size_t all = card.findings.size();
  const bool folds = all > open_findings + 1;
  std::string html = "<ul>";
  for (std::size_t k = 0; k < shown; ++k) {
    if (folds && k == open_findings) {
      html += fmt::format("</ul><details><summary>{} more</summary><ul>", all - k);
    }
    const Finding& finding = card.findings[order[k]];
    html += "<li>" + markup_text(finding.message);
    html += card.finding_actions_html.empty() ? "" : card.finding_actions_html[order[k]];
    html +=
        finding.note.empty() ? "</li>" : " <small>" + markup_text(finding.note) + "</small></li>";
  }
  if (shown < all) {
    html += fmt::format("<li>and {} that --json gives</li>", all - shown);
  }
  return html + (folds ? "</ul></details>" : "</ul>");
}

std::string card_html(const Card& card) {
  std::string html = fmt::format(R"(<article class="card{}"{}><header><h3>{}</h3>{}</header>)",
                                 card.expected ? " expected" : "",
                                 card.id.empty() ? "" : " id=\"" + markup_text(card.id) + "\"",
                                 markup_text(card.title), card.action_html);
  const auto findings =
      std::span(card.findings).first(std::min(card.findings.size(), most_findings_in_a_card));
  html += findings_html(card, findings.size());
  std::vector<std::string> commands;
  for (const Finding& finding : findings) {
    if (!finding.reproduce.empty() && std::ranges::count(commands, finding.reproduce) == 0) {
      commands.push_back(finding.reproduce);
    }
  }
  for (const std::string& command : commands) {
    html += "<pre>" + markup_text(command) + "</pre>";
  }
  if (!card.picture_html.empty()) {
    html += "<figure>" + card.picture_html + "</figure>";
  }
  return html + "</article>\n";
}

}  // namespace

std::string markup_text(std::string_view text) {
  if (text.size() <= longest_text) {
    return xml_text(text);
  }
  std::size_t end = longest_text;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
    --end;
  }
  return xml_text(text.substr(0, end)) + "…";
}

std::string script_safe(std::string_view json) {
  std::string safe;
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    safe.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  return safe.append(json);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string spaced_name(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string brief_number(double number) {
  // Adding 0 turns −0 into 0.
  return fmt::format("{:.{}g}", number + 0.0, std::abs(number) < 1e-9 ? 2 : 6);
}

std::string section_html(std::string_view title, std::string_view content_html) {
  return content_html.empty() ? ""
                              : fmt::format("<section><h2>{}</h2>\n{}</section>\n",
                                            markup_text(title), content_html);
}

std::string notes_html(std::string_view label, std::span<const std::string> notes) {
  std::string html;
  for (const std::string& note : notes) {
    html += "<li>" + markup_text(note) + "</li>";
  }
  return notes.empty()
             ? ""
             : fmt::format("<aside class=\"notes\"><strong>{}</strong><ul>{}</ul></aside>\n",
                           markup_text(label), html);
}

std::string table_html(const TextTable& table, std::span<const std::string> anchors,
                       std::size_t linked_column) {
  if (table.rows.empty()) {
    return "";
  }
  std::string html = R"(<div class="table" tabindex="0"><table><thead><tr>)";
  std::vector<const char*> styles;
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    styles.push_back(column_has_numbers(table, column) ? R"( class="number")" : "");
    html += fmt::format("<th{}>{}</th>", styles.back(), markup_text(table.headings[column]));
  }
  html += "</tr></thead><tbody>\n";
  std::size_t row = 0;
  for (; row < table.rows.size() && html.size() < most_table_bytes; ++row) {
    html += "<tr>";
    for (std::size_t column = 0; column < styles.size(); ++column) {
      const std::string& text = table.rows[row][column];
      std::string cell = table.headings[column] == "result" ? badge_html(text) : markup_text(text);
      if (column == linked_column && row < anchors.size() && !anchors[row].empty()) {
        cell = fmt::format("<a href=\"#{}\">{}</a>", markup_text(anchors[row]), cell);
      }
      html += fmt::format("<td{}>{}</td>", styles[column], cell);
    }
    html += "</tr>\n";
  }
  html += "</tbody></table></div>\n";
  if (row < table.rows.size()) {
    html += fmt::format("<p>And {} more; --json gives all.</p>\n", table.rows.size() - row);
  }
  return html;
}

std::string cards_html(std::span<const Card> cards, std::size_t open) {
  std::string html;
  for (std::size_t k = 0; k < cards.size(); ++k) {
    if (k == open) {
      html += fmt::format("<details><summary>{} more</summary>\n", cards.size() - open);
    }
    if (html.size() > most_card_bytes) {
      html += fmt::format("<p>And {} more; --json gives all.</p>\n", cards.size() - k);
      break;
    }
    html += card_html(cards[k]);
  }
  return cards.size() > open ? html + "</details>\n" : html;
}

}  // namespace invar2d::harness
