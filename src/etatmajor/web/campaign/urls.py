"""The pages of one campaign."""

from urllib.parse import quote, unquote

from django.urls import path, register_converter

from etatmajor.web import home
from etatmajor.web.campaign import (
    battle_actions,
    battles,
    desk,
    maps,
    on_the_table,
    options,
    orders,
    overview,
    pasting,
    people,
    powers,
    reports,
    schedule,
)


class Name:
    """A user's own name for something, which may hold a slash or be just dots."""

    regex = "[^/]+"

    def to_python(self, value: str) -> str:
        return unquote(value)

    def to_url(self, value: str) -> str:
        return quote(value, safe="").replace(".", "%2E")


register_converter(Name, "name")

app_name = "campaign"
urlpatterns = [
    path("", overview.overview, name="overview"),
    path("ready/", overview.ready, name="ready"),
    path("map/", orders.map_page, name="map"),
    path("map/text/", orders.type_orders, name="type orders"),
    path("map/paste/", pasting.paste_own_orders, name="paste own orders"),
    path("map/what-if/", orders.what_if, name="what if"),
    path("map/pieces.json", maps.pieces, name="pieces"),
    path("map/<str:name>", maps.fixed_layer, name="layer"),
    path("reports/", reports.report, name="report"),
    path("reports/bbcode/", reports.bbcode, name="bbcode"),
    path("reports/map.png", maps.picture, name="picture"),
    path("records/", reports.records, name="records"),
    path("records/side.zip", reports.side_export, name="side export"),
    path("records/<slug:name>/", reports.records, name="record"),
    path("records/<str:name>", reports.records, name="record file"),
    path("battles/", battles.battles, name="battles"),
    path("battles/files/<slug:token>", battles.upload, name="upload"),
    path("battles/settled/<slug:date>/<name:battle>/", battles.result, name="result"),
    path("battles/<name:battle>/", battles.battle, name="battle"),
    path("battles/<name:battle>/table/", on_the_table.table, name="table"),
    path("battles/<name:battle>/table/set-up/", on_the_table.set_up, name="set up table"),
    path("battles/<name:battle>/<slug:name>/", battle_actions.battle_action, name="battle action"),
    path("staff/", people.staff, name="staff"),
    path("staff/powers/<slug:kind>/", powers.staff_power, name="staff power"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/invite-officer/", people.invite_officer, name="invite officer"),
    path("people/cancel/", people.cancel_invitations, name="cancel invitations"),
    path("people/webhooks/", people.webhooks, name="webhooks"),
    path("people/<name:key>/remove/", people.unseat, name="unseat"),
    path("people/<name:key>/password/", people.password_link, name="password link"),
    path("desk/", desk.desk, name="desk"),
    path("desk/preview/", desk.preview, name="preview"),
    path("desk/publish/", desk.publish, name="publish"),
    path("desk/lock/", desk.lock, name="lock"),
    path("desk/reopen/", desk.reopen, name="reopen"),
    path("desk/undo/", desk.undo, name="undo"),
    path("desk/rollback/", desk.rollback, name="rollback"),
    path("desk/overrule/", desk.overrule, name="overrule"),
    path("desk/orders/", desk.enter_orders, name="enter orders"),
    path("desk/paste/", pasting.paste_any_orders, name="paste any orders"),
    path("desk/withdraw/", desk.withdraw_post, name="withdraw post"),
    path("desk/secret/", desk.replace_secret, name="replace secret"),
    path("desk/unveil/", desk.unveil, name="unveil"),
    path("desk/veil/", desk.veil, name="veil"),
    path("desk/export/", reports.full_export, name="full export"),
    path("desk/schedule/", schedule.schedule, name="schedule"),
    path("desk/options/", options.options, name="options"),
    path("desk/extend/", schedule.extend, name="extend"),
    path("desk/pause/", schedule.pause, {"paused": True}, name="pause"),
    path("desk/resume/", schedule.pause, {"paused": False}, name="resume"),
    path("desk/powers/<slug:kind>/", powers.power, name="power"),
    path("adopt/", home.adopt, name="adopt"),
]
