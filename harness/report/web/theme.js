// The switch between the light and the dark theme. A page starts in that of the system.

const themeButton = /** @type {HTMLButtonElement} */ (document.getElementById("theme"));
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function otherTheme() {
  const theme = document.documentElement.dataset.theme ?? (systemIsDark.matches ? "dark" : "light");
  return theme === "dark" ? "light" : "dark";
}

function announceTheme() {
  themeButton.textContent = otherTheme() === "dark" ? "Dark" : "Light";
  themeButton.title = `Use the ${otherTheme()} theme`;
  dispatchEvent(new Event("themechange"));
}

themeButton.addEventListener("click", () => {
  document.documentElement.dataset.theme = otherTheme();
  announceTheme();
});
systemIsDark.addEventListener("change", announceTheme);
themeButton.hidden = false;
announceTheme();
