"""The pages of one campaign."""

from urllib.parse import quote, unquote

from django.urls import include, path, register_converter

from etatmajor.web import new_campaign
from etatmajor.web.campaign import maps, overview, records, regions, reports
from etatmajor.web.campaign.battle import accounts, actions, battle_page, by_dice, on_the_table, turn_files
from etatmajor.web.campaign.battle import pages as battles
from etatmajor.web.campaign.orders import computer, hold_all, panel, pasting, suggestions, typed, what_if
from etatmajor.web.campaign.people import (
    assigning,
    invitations,
    join_link,
    pages,
    reinforcements,
    service,
    staff,
    webhooks,
)
from etatmajor.web.campaign.plan import pages as plan
from etatmajor.web.campaign.solo import game
from etatmajor.web.campaign.threads import urls as talk
from etatmajor.web.campaign.umpire import (
    corrections,
    desk,
    dice,
    housekeeping,
    options,
    powers,
    schedule,
    see_both_sides,
    settings,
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
    path("briefing/", overview.briefing_page, name="briefing"),
    path("ready/", overview.ready, name="ready"),
    path("map/", panel.map_page, name="map"),
    path("map/text/", typed.type_orders, name="type orders"),
    path("map/paste/", pasting.paste_own_orders, name="paste own orders"),
    path("map/what-if/", what_if.what_if, name="what if"),
    path("map/hold/", hold_all.hold_own, name="hold own"),
    path("map/suggest/", suggestions.suggest, name="suggest"),
    path("map/take/", suggestions.take, name="take suggestions"),
    path("map/computer/", computer.computer_page, name="computer"),
    path("map/plan/", plan.plan_page, name="plan"),
    path("map/plan/erase/", plan.erase, name="erase marks"),
    path("map/plan/<slug:token>/", plan.mark_page, name="mark"),
    path("map/regions/<name:region>/", regions.region, name="region"),
    path("map/regions/<name:region>/cutout.svg", maps.cutout, name="cutout"),
    path("map/thumbnail.svg", maps.campaign_thumbnail, name="thumbnail"),
    path("map/pieces.json", maps.pieces, name="pieces"),
    path("map/<str:name>", maps.fixed_layer, name="layer"),
    path("reports/", reports.report, name="report"),
    path("reports/bbcode/", reports.bbcode, name="bbcode"),
    path("reports/map.png", maps.picture, name="picture"),
    path("gazette/", include("etatmajor.web.campaign.story.urls")),
    path("records/", records.records, name="records"),
    path("records/side.zip", records.side_export, name="side export"),
    path("records/officers/<name:side>/<name:officer>/", service.officer_page, name="officer"),
    path("records/formations/<name:side>/<int:number>/", service.formation_page, name="formation"),
    path("records/<slug:name>/", records.records, name="record"),
    path("records/<slug:name>.<slug:format>", records.record_file, name="record file"),
    path("battles/", battles.battles, name="battles"),
    path("battles/pick/", by_dice.pick_battles, name="pick battles"),
    path("battles/preference/", by_dice.preference, name="dice preference"),
    path("battles/files/<slug:token>", battle_page.upload, name="upload"),
    path("battles/files/<slug:token>.bin", turn_files.game_file, name="game file"),
    path("battles/files/<slug:token>.jpg", accounts.picture, name="account picture"),
    path("battles/files/<slug:token>/hide/", accounts.hide, name="hide account"),
    path("battles/files/<slug:date>/<name:battle>/turn/", turn_files.send_turn, name="turn file"),
    path("battles/files/<slug:date>/<name:battle>/map/", turn_files.attach_map, name="battle map"),
    path("battles/files/<slug:date>/<name:battle>/account/", accounts.write, name="battle account"),
    path("battles/settled/", battles.results, name="results"),
    path("battles/settled/<slug:date>/<name:battle>/", battle_page.result, name="result"),
    path("battles/<name:battle>/", battle_page.battle, name="battle"),
    path("battles/<name:battle>/roll/preview/", by_dice.preview_roll, name="preview roll"),
    path("battles/<name:battle>/table/", on_the_table.table, name="table"),
    path("battles/<name:battle>/table/set-up/", on_the_table.set_up, name="set up table"),
    path("battles/<name:battle>/<slug:name>/", actions.battle_action, name="battle action"),
    *talk.patterns(),
    path("solo/next/", game.next_turn, name="next turn"),
    path("solo/roll/", game.roll_battles, name="roll solo"),
    path("solo/delete/", game.delete, name="delete solo"),
    path("staff/", staff.staff, name="staff"),
    path("staff/reinforcements/", reinforcements.share_out, name="reinforcements"),
    path("staff/powers/<slug:kind>/", powers.staff_power, name="staff power"),
    path("people/", pages.people, name="people"),
    path("people/link/", join_link.link_page, name="join link"),
    path("people/link/new/", join_link.new_link, name="new link"),
    path("people/link/revoke/", join_link.revoke_link, name="revoke link"),
    path("people/link/answer/", join_link.answer, name="answer request"),
    path("people/link/start/", join_link.start, name="start"),
    path("people/link/deal/", join_link.deal_again, name="deal again"),
    path("people/assign/", assigning.assign, name="assign many"),
    path("leave/", pages.leave, name="leave"),
    path("people/invite/officers/", invitations.invite_officers, name="invite officers"),
    path("people/invite/staff/", invitations.invite_staff, name="invite staff"),
    path("people/invite/umpire/", invitations.invite_umpire, name="invite umpire"),
    path("people/invite/cancel/", invitations.cancel_invitations, name="cancel invitations"),
    path("people/webhooks/", webhooks.webhooks_page, name="webhooks"),
    path("people/webhooks/test/", webhooks.test_webhook, name="test webhook"),
    path("people/<name:key>/remove/", pages.unseat, name="unseat"),
    path("people/<name:key>/password/", pages.password_link, name="password link"),
    path("desk/", desk.desk, name="desk"),
    path("desk/preview/", desk.preview, name="preview"),
    path("desk/publish/", desk.publish, name="publish"),
    path("desk/lock/", desk.lock, name="lock"),
    path("desk/reopen/", desk.reopen, name="reopen"),
    path("desk/undo/", corrections.undo, name="undo"),
    path("desk/rollback/", corrections.rollback, name="rollback"),
    path("desk/overrule/", corrections.overrule, name="overrule"),
    path("desk/orders/", typed.enter_orders, name="enter orders"),
    path("desk/paste/", pasting.paste_any_orders, name="paste any orders"),
    path("desk/hold/", hold_all.hold_any, name="hold any"),
    path("desk/withdraw/", corrections.withdraw_post, name="withdraw post"),
    path("desk/secret/", corrections.replace_secret, name="replace secret"),
    path("desk/unveil/", see_both_sides.see_both_sides, name="see both sides"),
    path("desk/veil/", see_both_sides.see_own_side, name="see own side"),
    path("desk/export/", records.full_export, name="full export"),
    path("desk/schedule/", schedule.schedule, name="schedule"),
    path("desk/game/", options.game, name="game"),
    path("desk/options/", options.options, name="options"),
    path("desk/dice/", dice.policy, name="dice policy"),
    path("desk/dice/roll/", dice.roll_battles, name="roll battles"),
    path("desk/figures/", options.figures, name="figures"),
    path("desk/victory/", options.victory, name="victory"),
    path("desk/settings/", settings.listing, name="settings"),
    path("desk/settings/<slug:name>/", settings.setting, name="setting"),
    path("desk/extend/", schedule.extend, name="extend"),
    path("desk/pause/", schedule.pause, {"paused": True}, name="pause"),
    path("desk/resume/", schedule.pause, {"paused": False}, name="resume"),
    path("desk/powers/<slug:kind>/", powers.power, name="power"),
    path("desk/rename/", housekeeping.rename, name="rename"),
    path("desk/archive/", housekeeping.archive, name="archive"),
    path("desk/restore/", housekeeping.restore, name="restore"),
    path("desk/delete/", housekeeping.delete, name="delete"),
    path("adopt/", new_campaign.adopt, name="adopt"),
]
