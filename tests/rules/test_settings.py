import pytest

from rules.errors import InputError
from rules.settings import settings


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"PAYMENTS": "paypal"}, "PAYMENTS"),
        ({"PAYMENTS": "stripe", "STRIPE_API_KEY": "hunter2"}, "needs DATABASE_URL"),
        ({"DATABASE_URL": "mysql://user:hunter2@host/db"}, "DATABASE_URL"),
        ({"AUTH_SECRET": "hunter2"}, "AUTH_SECRET"),
        ({"SHOP_LOCALE": "klingon"}, "SHOP_LOCALE"),
        ({"MODEL_PRICES": "cheap"}, "MODEL_PRICES"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_shown(monkeypatch, tmp_path, env, message):
    monkeypatch.chdir(tmp_path)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message) as raised:
        settings._build()
    assert "hunter2" not in str(raised.value)


def test_a_shops_own_customers_never_hear_the_demos_name(configure):
    configure(database_url="sqlite:///shop.db")
    assert "Demo" not in settings().shop_name
    configure(shop_name="Acme")
    assert settings().shop_name == "Acme"
