from django.urls import include, path

from etatmajor.web import accounts, calendar, health, home, passwords, rules
from etatmajor.web.api import api

handler400 = "etatmajor.web.errors.bad_request"
handler403 = "etatmajor.web.errors.forbidden"
handler404 = "etatmajor.web.errors.not_found"
handler500 = "etatmajor.web.errors.fault"

urlpatterns = [
    path("", home.home, name="home"),
    path("set-up/", accounts.set_up, name="set up"),
    path("sign-in/", accounts.sign_in, name="sign in"),
    path("sign-out/", accounts.sign_out, name="sign out"),
    path("forgot/", passwords.forgot, name="forgot"),
    path("reset/<int:pk>/<slug:token>/", passwords.reset, name="reset"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("demo/<slug:token>/", accounts.demo_sign_in, name="demo"),
    path("account/", accounts.account, name="account"),
    path("account/password/", passwords.change, name="password"),
    path("account/token/", accounts.api_token, name="token"),
    path("language/", accounts.pick_language, name="language"),
    path("calendar/<slug:token>.ics", calendar.feed, name="calendar"),
    path("rules/", rules.rules, name="rules"),
    path("campaigns/new/", home.new_campaign, name="new campaign"),
    path("c/<int:pk>/", include("etatmajor.web.campaign.urls")),
    path("maps/", include("etatmajor.web.maker.urls")),
    path("supply/", include("etatmajor.web.board.urls")),
    path("skirmish/", include("etatmajor.web.tabletop.urls")),
    path("api/", api.urls),
    path("health", health.health, name="health"),
]
