"""Numbers as people read them."""


def _scaled(value: float, step: int, units: tuple[str, ...]) -> str:
    for unit in units[:-1]:
        if value < 999.5:
            return f"{value:.3g} {unit}".rstrip()
        value /= step
    return f"{value:,.0f} {units[-1]}" if value >= 999.5 else f"{value:.3g} {units[-1]}"


def duration(seconds: float) -> str:
    return _scaled(seconds * 1e6, 1000, ("µs", "ms", "s")) if seconds >= 1e-9 else "0"


def size(count: float) -> str:
    return _scaled(count, 1000, ("bytes", "kB", "MB", "GB"))


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if round(count) == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def times(factor: float) -> str:
    return f"{factor:,.0f}×" if factor >= 99.5 else f"{factor:.3g}×"
