from etatmajor.web.works import common_routes

app_name = "skirmish"
urlpatterns = [*common_routes(app_name)]
