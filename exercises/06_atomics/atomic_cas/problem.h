// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline constexpr int kAccounts = 19;

inline void multiply_balances(warpbook::Trial& trial) {
  const int n = trial.size().x;
  warpbook::Random& random = trial.random();
  // Near 1 or -1, so that no order overflows, but not so near that a lost one would go unnoticed.
  std::vector<float> changes = random.floats(n);
  for (float& change : changes) change = 1 + std::copysign(0.005F, change) + 0.005F * change;
  for (int i = 2; i < n; i += 7) changes[i] = -changes[i];
  const auto& factors = trial.input("factors", std::move(changes));
  const auto& accounts =
      trial.input("accounts", random.integers(n, 0, kAccounts - 1, trial.data()));
  const auto& before = trial.input("balances", random.floats(kAccounts));
  trial.number("n", n);
  trial.run();
  std::vector<double> balances(before.begin(), before.end()), roundings(kAccounts);
  for (int i = 0; i < n; ++i) {
    balances[accounts[i]] *= factors[i];
    roundings[accounts[i]] += 2 * warpbook::kRoundingError;
  }
  trial.expect_near("balances", kAccounts, [&](std::size_t account) {
    return warpbook::Near{balances[account], std::abs(balances[account]) * roundings[account]};
  });
}

inline void multiply_by_nan(warpbook::Trial& trial) {
  const int n = trial.size().x;
  std::vector<float> factors(n, 1.5F);
  factors[0] = factors[n / 2] = NAN;
  trial.input("factors", std::move(factors));
  trial.input("accounts", std::vector<int>(n, 0));
  trial.input("balances", std::vector<float>{1});
  trial.number("n", n);
  trial.run();
  const float balance = trial.output<float>("balances")[0];
  trial.expect(std::isnan(balance), "A balance that is multiplied by NaN becomes NaN.",
               warpbook::number_text(balance));
}
